// Keeps each `<… id data-live="name">` current: when the server says that `name` changed, the page
// fetches itself and patches those parts. A `data-go="/url"` that appears takes the visitor there.
import { setServerTime } from "./times.js";

const POLL_MS = 10_000; // A lost message delays an update by this much at most.
const RETRY_MS = 2_000;

/** Make `old` look like `fresh`, keeping nodes where it can so that focus and typing survive. */
function patch(old, fresh) {
  if (old.nodeName !== fresh.nodeName || old.id !== fresh.id) return old.replaceWith(fresh);
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.hasAttribute("data-keep") || old.isEqualNode(fresh)) return;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (name === "open") continue; // The visitor decides what is folded.
    const value = fresh.getAttribute(name);
    if (value === null) old.removeAttribute(name);
    else if (value !== old.getAttribute(name)) old.setAttribute(name, value);
  }
  const [olds, freshes] = [[...old.childNodes], [...fresh.childNodes]];
  for (const [index, child] of freshes.entries()) {
    if (olds[index]) patch(olds[index], child);
    else old.append(child);
  }
  for (const extra of olds.slice(freshes.length)) extra.remove();
}

async function fetchAndPatch() {
  const response = await fetch(location.href, { headers: { "X-Live-Refresh": "1" } });
  if (!response.ok) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const now = page.querySelector("[data-now]")?.dataset.now;
  if (now) setServerTime(Number(now));
  const before = document.querySelector("[data-go]")?.dataset.go;
  for (const part of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(part.id);
    if (fresh) patch(part, fresh);
  }
  document.dispatchEvent(new Event("live:updated"));
  const after = document.querySelector("[data-go]")?.dataset.go;
  if (after && after !== before) location.assign(after);
}

let running = false;
let again = false;

export async function refresh() {
  again = running;
  if (running) return;
  running = true;
  await fetchAndPatch().catch(() => {}); // Offline: the next poll tries again.
  running = false;
  if (again) refresh();
}

/** @param {string} name */
export function keepLive(name) {
  const connect = () => {
    const socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws/pages/${name}/`);
    socket.onopen = refresh;
    socket.onmessage = refresh;
    socket.onclose = () => setTimeout(connect, RETRY_MS * (1 + Math.random()));
  };
  connect();
  setInterval(refresh, POLL_MS);
}
