// Keeps each `<… id data-live="name">` current. The parts that all visitors share come over the
// socket (docs/sockets.md). For the rest, the server says when the page must fetch itself.
// A `data-go="/url"` that appears takes the visitor there.
import { setServerTime } from "../times.js";
import { patch } from "./patch.js";

const RETRY_MS = 2_000;
const BUSY_MS = [5_000, 10_000, 20_000]; // after one failure, after two, and after more
const SILENCE_MS = 25_000; // The server speaks every ten seconds.
const POLL_MS = 10_000; // for a visitor whose network lets no socket through

const here = () => location.pathname + location.search;
const queryOf = (page) => new URLSearchParams(page.documentElement.dataset.socket ?? "address=");
const parse = (text) => new DOMParser().parseFromString(text, "text/html");
const destination = () => document.querySelector("[data-go]")?.dataset.go;

let query = queryOf(document);
let socket = null;
let listeningAt = here();
let heardAt = 0;
let lines = []; // the shared parts, as last sent
let reconnecting = 0;
let planned = 0;
let plannedFor = Number.POSITIVE_INFINITY;
let failures = 0;
let fetching = false;
let again = false;
let leaving = false;

function show(...pages) {
  for (const part of document.querySelectorAll("[data-live], #account-nav")) {
    const fresh = pages.map((page) => page.getElementById(part.id)).find(Boolean);
    if (fresh && !part.closest("[data-keep]")) patch(part, fresh);
  }
  document.dispatchEvent(new Event("live:updated"));
}

/** Somebody who comes Back from a table is not sent there again. */
const wasSentTo = (address) => history.state?.sentTo === address;

function go(address) {
  leaving = true;
  history.replaceState({ sentTo: address }, "");
  location.assign(address);
}

async function fetchAndShow() {
  const asked = here();
  const cause = socket?.readyState === WebSocket.OPEN ? "1" : "no socket";
  const response = await fetch(location.href, { headers: { "X-Live-Refresh": cause } });
  if (response.status >= 500) throw new Error("The server is busy.");
  const page = parse(await response.text());
  if (asked !== here()) return;
  // A proxy's own 404, during a restart, does not count.
  const isGone = response.status === 404 && page.documentElement.dataset.socket;
  if (isGone || response.redirected) return location.reload();
  if (!response.ok) return;
  const [before, old] = [destination(), query];
  query = queryOf(page);
  if (!old.get("stamp") !== !query.get("stamp")) return location.reload(); // Signed in or out.
  if (old.get("key") !== query.get("key")) connect(); // Made private, or public.
  if (socket?.readyState !== WebSocket.OPEN) lines = [];
  show(parse(lines.join("\n")), page);
  const table = destination();
  if (table && table !== before && !wasSentTo(table)) go(table);
}

/** Fetch the page now. It follows a change of address, too. */
export async function refresh() {
  clearTimeout(planned);
  plannedFor = Number.POSITIVE_INFINITY;
  if (socket && listeningAt !== here()) connect();
  again = fetching;
  if (fetching || leaving) return;
  fetching = true;
  try {
    await fetchAndShow();
    failures = 0;
  } catch {
    refreshIn((BUSY_MS[failures++] ?? BUSY_MS.at(-1)) * (1 + Math.random()));
  }
  fetching = false;
  if (again) refresh();
}

/** Unless one is planned for sooner. */
function refreshIn(milliseconds) {
  if (performance.now() + milliseconds >= plannedFor) return;
  clearTimeout(planned);
  [planned, plannedFor] = [setTimeout(refresh, milliseconds), performance.now() + milliseconds];
}

const HANDLERS = {
  time: ({ now }) => setServerTime(now),
  changed: ({ within }) => refreshIn(within * Math.random()),
  go: ({ to }) => (wasSentTo(to) ? refresh() : go(to)),
  parts(message) {
    lines = message.lines.flatMap((piece) =>
      typeof piece === "string" ? piece.split("\n") : lines.slice(piece[0], piece[0] + piece[1]),
    );
    show(parse(lines.join("\n")));
  },
};

function connect() {
  clearTimeout(reconnecting);
  if (socket) Object.assign(socket, { onmessage: null, onclose: null }).close();
  const name = document.querySelector("[data-live]")?.dataset.live;
  [socket, lines, listeningAt, heardAt] = [null, [], here(), performance.now()];
  if (!name) return;
  if (query.has("address")) query.set("address", listeningAt);
  socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws/pages/${name}/?${query}`);
  socket.onmessage = ({ data }) => {
    heardAt = performance.now();
    const message = JSON.parse(data);
    HANDLERS[message.type]?.(message);
  };
  socket.onclose = () => {
    reconnecting = setTimeout(connect, RETRY_MS * (1 + Math.random()));
  };
}

export function keepLive() {
  connect();
  let wasOpen = true;
  setInterval(() => {
    const isOpen = socket?.readyState === WebSocket.OPEN;
    if (isOpen && performance.now() - heardAt > SILENCE_MS) connect();
    if (socket && !isOpen && !wasOpen) refresh();
    wasOpen = isOpen;
  }, POLL_MS);
  addEventListener("online", connect);
  addEventListener("pageshow", ({ persisted }) => {
    leaving = false;
    if (persisted) connect();
  });
  // They may have signed in, paid in or entered something else in another tab.
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden && query.has("stamp")) refreshIn(0);
  });
}
