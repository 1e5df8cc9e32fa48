// What interrupts a table: a lost connection, a pause, the director's words, a refused move.
import { byId, show } from "./dom.js";
import { recall, remember } from "./storage.js";

const TOAST_MS = 5_000;
const CONNECTION = {
  lost: "Connection lost. This table is not live. Reconnecting…",
  gone: "This table is no longer available.",
};

let toastTimer = 0;

/** @param {"live" | "lost" | "gone"} state */
export function showConnection(state) {
  document.body.dataset.connection = state;
  show(byId("connection"), CONNECTION[state]);
}

/** @param {boolean} paused */
export function showPause(paused) {
  show(byId("pause"), paused && "The director has paused this table. All clocks are stopped.");
}

/**
 * It stays until it is dismissed, or the director takes it down.
 * @param {string} text Empty if there is none.
 * @param {boolean} justSaid Then it is shown even if the same words were dismissed before.
 * @returns {boolean} Whether it is news to this page.
 */
export function showAnnouncement(text, justSaid = false) {
  const isNew = text !== byId("announcement-text").textContent;
  if (!isNew && !justSaid) return false;
  if (justSaid) remember("dismissed", null);
  show(byId("announcement-text"), text);
  byId("announcement").hidden = !text || recall("dismissed") === dismissal();
  return isNew && text !== "";
}

const dismissal = () => `${location.pathname} ${byId("announcement-text").textContent}`;

/** It goes away by itself. @param {string} text @param {"refusal" | "chat"} kind */
export function toast(text, kind) {
  const element = byId(kind === "chat" ? "chat-toast" : "toast");
  show(element, text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(clearToasts, TOAST_MS);
}

export function clearToasts() {
  show(byId("toast"));
  show(byId("chat-toast"));
}

byId("dismiss").addEventListener("click", () => {
  byId("announcement").hidden = true;
  remember("dismissed", dismissal());
});
