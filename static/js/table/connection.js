// The table's socket (docs/sockets.md): kept open, in sequence, and honest about being down.
import { setServerTime } from "../times.js";

// After this much silence, ask whether the server is still there. Those whose clock is not running
// are many, and have less to lose, so they ask less often.
const QUIET_MS = { deciding: 1_500, player: 4_000, spectator: 6_000 };
const DOUBT_MS = 2_500; // with no answer for this long, the table is shown as stale
const GIVE_UP_MS = 8_000;
const RETRY_MS = [250, 1_000, 2_000, 4_000];
const FINAL_CODES = [4403, 4404];

export class Connection {
  #socket = null;
  #seq = null;
  #heardAt = 0;
  #askedAt = null;
  #failures = 0;
  #retry = 0;
  #watch;
  #state = "connecting";

  /**
   * @param {{code: string, seated: boolean}} page
   * @param {(message: any) => void} onMessage
   * @param {(state: "live" | "lost" | "gone") => void} onState
   */
  constructor({ code, seated }, onMessage, onState) {
    this.seated = seated;
    this.hurry(false);
    this.address = `${location.origin.replace("http", "ws")}/ws/tables/${code}/`;
    this.onMessage = onMessage;
    this.onState = onState;
    this.#open();
    this.#watch = setInterval(() => this.#check(), 250);
    addEventListener("offline", () => this.#socket && this.#lose());
    addEventListener("online", () => this.#socket || this.#open());
  }

  /** @param {boolean} deciding Whether it is this visitor's turn. */
  hurry(deciding) {
    this.quietMs = QUIET_MS[deciding ? "deciding" : this.seated ? "player" : "spectator"];
  }

  /** @returns {boolean} Whether it left this browser. */
  send(message) {
    const open = this.#socket?.readyState === WebSocket.OPEN;
    if (open) this.#socket.send(JSON.stringify(message));
    return open;
  }

  #open() {
    if (this.#state === "gone") return;
    clearTimeout(this.#retry);
    this.#askedAt = performance.now();
    this.#socket = new WebSocket(this.address);
    this.#socket.onmessage = ({ data }) => this.#hear(JSON.parse(data));
    this.#socket.onclose = ({ code }) => this.#lose(code);
  }

  #lose(code) {
    Object.assign(this.#socket, { onmessage: null, onclose: null }).close();
    this.#socket = this.#seq = null;
    if (FINAL_CODES.includes(code)) {
      clearInterval(this.#watch);
      return this.#become("gone");
    }
    this.#become("lost");
    const wait = RETRY_MS[this.#failures++] ?? RETRY_MS.at(-1);
    // Spread out, so that a restarted server is not met by everybody at once.
    this.#retry = setTimeout(() => this.#open(), wait * (0.5 + Math.random() / 2));
  }

  #check() {
    if (!this.#socket) return;
    const now = performance.now();
    if (this.#askedAt === null) {
      if (now - this.#heardAt > this.quietMs && this.send({ type: "ping" })) this.#askedAt = now;
    } else if (now - this.#askedAt > GIVE_UP_MS) this.#lose();
    else if (now - this.#askedAt > DOUBT_MS && this.#state === "live") this.#become("lost");
  }

  #hear(message) {
    this.#heardAt = performance.now();
    this.#askedAt = null;
    if (message.now) setServerTime(message.now);
    if (message.type === "update") {
      if (this.#seq === null || message.seq <= this.#seq) return;
      if (message.seq > this.#seq + 1) {
        this.#seq = null;
        this.#become("lost");
        return this.send({ type: "sync" });
      }
    }
    if (["waiting", "snapshot", "update"].includes(message.type)) this.#seq = message.seq ?? 0;
    this.onMessage(message);
    if (this.#seq === null) return;
    this.#failures = 0;
    this.#become("live");
  }

  #become(state) {
    if (state === this.#state) return;
    this.#state = state;
    this.onState(state);
  }
}
