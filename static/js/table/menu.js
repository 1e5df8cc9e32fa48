// The table's dialogs, and what a player can do with their seat.
import { holdsSeat, isSittingOut } from "./decisions.js";
import { byId, show } from "./dom.js";
import { toast } from "./notices.js";
import { hasEnded, isIn } from "./scene.js";

/** @returns {boolean} Whether one was open. */
export function closeDialogs() {
  const open = document.querySelectorAll("dialog[open]");
  for (const dialog of open) dialog.close();
  for (const outcome of document.querySelectorAll("[data-outcome]")) show(outcome);
  return open.length > 0;
}

function report(text) {
  const outcome = document.querySelector("dialog[open] [data-outcome]");
  if (outcome) show(outcome, text);
  else toast(text, "refusal");
}

/** A dialog stays open until the table has done what was asked in it. */
export class Menu {
  #live = false;
  #asked = null;

  /** @param {(message: object) => boolean} send */
  constructor(send) {
    this.send = send;
    document.addEventListener("click", ({ target }) => {
      const { opens, sends, closes } = target.closest("button")?.dataset ?? {};
      if (opens || closes !== undefined || target.matches("dialog")) closeDialogs();
      if (opens) byId(opens).showModal();
      if (sends) this.#ask(sends);
    });
  }

  /** @param {import("./scene.js").Scene} scene */
  update(scene) {
    const playing = holdsSeat(scene) && isIn(scene, scene.you.seat) && !hasEnded(scene);
    if (scene.table.seats.some((seat) => seat.power_chips)) byId("power-legend").hidden = false;
    byId("seat-actions").hidden = !playing;
    byId("sit-out").hidden = isSittingOut(scene);
    if (!this.#asked || !scene.you) return;
    if (playing && !(this.#asked === "sit_out" && isSittingOut(scene))) return;
    this.#asked = null;
    closeDialogs();
  }

  /** @param {boolean} live */
  setLive(live) {
    this.#live = live;
    if (!this.#asked) return;
    if (live) this.refused("That did not reach the table. Try again.");
    else report("The connection was lost before the table answered.");
  }

  /** @param {string} reason @returns {boolean} Whether it was the menu's request. */
  refused(reason) {
    if (!this.#asked) return false;
    this.#asked = null;
    report(reason);
    return true;
  }

  #ask(type) {
    const sent = this.#live && this.send({ type });
    if (sent) this.#asked = type;
    report(sent ? "Waiting for the table…" : "Not sent, since you are offline. Try again.");
  }
}
