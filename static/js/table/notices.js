// What interrupts a table: a lost connection, a pause, the director's words, a refused move.
import { byId, show } from "./dom.js";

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

/** It stays until it is dismissed. @param {string} text */
export function showAnnouncement(text) {
  show(byId("announcement-text"), text);
  byId("announcement").hidden = false;
}

/** It goes away by itself. @param {string} text @param {"refusal" | "chat"} kind */
export function toast(text, kind) {
  const element = byId(kind === "chat" ? "chat-toast" : "toast");
  show(element, text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => {
    show(byId("toast"));
    show(byId("chat-toast"));
  }, TOAST_MS);
}

byId("dismiss").addEventListener("click", () => {
  byId("announcement").hidden = true;
});
