// The waiting room: who is here, and this player's part in the shuffle.
import { randomValue } from "../random.js";
import { showTimes } from "../times.js";
import { byId, el, show } from "./dom.js";
import { playerName } from "./pieces.js";
import { recall, remember } from "./storage.js";
import { stopTyping } from "./typing.js";

export class WaitingRoom {
  #key;
  #noted = {}; // for a browser that has no storage
  #greeted = false;
  #onRecord = null; // the table's value for this seat
  #typed = null; // a value of the player's own, until the table has it
  #input = byId("own-value");

  /** @param {(message: object) => boolean} send @param {string} commitment */
  constructor(send, commitment) {
    this.send = send;
    this.#key = `seen:${commitment}`;
    byId("value-form")?.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#replace(this.#input.value.trim() || randomValue());
    });
  }

  update({ status, players, starts_by, seated, value, removal }) {
    const rows = players.map((player) => {
      const ready = player.ready || player.bot;
      const badge = el(
        ready ? "span.badge.good" : "span.badge",
        {},
        ready ? "✓ Ready" : "Not here yet",
      );
      return el("li", {}, el("span.who", {}, playerName(player)), badge);
    });
    show(byId("gathered"), rows);
    byId("starts-by").dateTime = new Date(starts_by).toISOString();
    byId("starts-by").closest("p").hidden = status !== "gathering";
    showTimes();
    if (!seated || removal || status === "abandoned") return;
    this.#onRecord = value;
    if (value === this.#typed) this.#typed = null;
    if (!this.#greeted) this.#greet();
    if (value !== null) this.#compare(value);
  }

  /** Play has begun. The names go, so that none outlives its account here. */
  close() {
    show(byId("gathered"));
  }

  /** The value may not have arrived, so it is sent again after a lost connection. */
  disconnected() {
    this.#greeted = false;
  }

  /** The table did not take the last value, so the check page must not expect it. */
  refused() {
    this.#typed = null;
    this.#note({ value: this.#seen.earlier });
    if (this.#onRecord !== null) this.#compare(this.#onRecord);
  }

  /** Shared with this browser's other tabs, and with its check page. */
  get #seen() {
    return recall(this.#key, this.#noted);
  }

  #note(seen) {
    this.#noted = seen;
    remember(this.#key, seen);
  }

  /** Only a value that the player typed replaces another: opening the page never does. */
  #greet() {
    if (this.#typed !== null) this.#greeted = this.send({ type: "ready", value: this.#typed });
    else if (this.#onRecord !== null) this.#greeted = true;
    else {
      const value = this.#seen.value ?? randomValue();
      this.#note({ value });
      this.#greeted = this.send({ type: "ready", value, replace: false });
    }
  }

  #replace(value) {
    if (!this.send({ type: "ready", value })) {
      return show(byId("value-note"), "Not sent, since you are offline. Try again.");
    }
    this.#typed = value;
    const { value: last, earlier } = this.#seen;
    this.#note({ value, earlier: [last, earlier].find((own) => own === this.#onRecord) });
    stopTyping();
  }

  /** Show the table's value, and note for the check page whether this browser gave it. */
  #compare(onRecord) {
    const { value, earlier } = this.#seen;
    const elsewhere = onRecord !== value && onRecord !== earlier;
    if (onRecord === value) this.#note({ value });
    else if (elsewhere) this.#note({ value, earlier, elsewhere: onRecord });
    show(byId("value-sent"), onRecord);
    show(byId("value-note"), elsewhere && "It was given on another device, or in another browser.");
  }
}
