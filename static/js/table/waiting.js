// The waiting room: who is here, and this player's part in the shuffle.
import { randomValue } from "../random.js";
import { showTimes } from "../times.js";
import { byId, el, show } from "./dom.js";
import { playerName } from "./pieces.js";
import { recall, remember } from "./storage.js";

export class WaitingRoom {
  #key;
  #greeted = false;
  #before = null; // what was on record before the last value was sent
  #input = byId("own-value");

  /** @param {(message: object) => boolean} send @param {string} commitment */
  constructor(send, commitment) {
    this.send = send;
    this.#key = `seen:${commitment}`;
    byId("value-form")?.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#offer(this.#input.value.trim() || randomValue());
    });
  }

  update({ status, players, starts_by, seated }) {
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
    if (!seated || status === "abandoned" || this.#greeted) return;
    // After a reload, or in a second tab, the player's earlier value stands.
    this.#offer(recall(this.#key)?.value ?? randomValue());
  }

  /** The value may not have arrived, so it is sent again after a lost connection. */
  disconnected() {
    this.#greeted = false;
  }

  /** The table did not take the last value, so the check page must not expect it. */
  refused() {
    remember(this.#key, this.#before);
    show(byId("value-sent"), this.#before?.value ?? "none");
  }

  #offer(value) {
    this.#greeted = this.send({ type: "ready", value });
    if (!this.#greeted) return;
    this.#before = recall(this.#key);
    remember(this.#key, { value });
    show(byId("value-sent"), value);
  }
}
