// A practice table's coach: the best move on the player's turn, and then what their move cost.
import { isYourTurn } from "./decisions.js";
import { byId, el, show } from "./dom.js";
import { recall, remember } from "./storage.js";

const PAUSE_MS = 400;
const MOST_LOOKS = 60;
const SILENT = { error: "The coach cannot be reached just now." };

export class Coach {
  #turn = null; // the step that opened the player's present decision
  #last = null; // and their last one

  /** @param {string} url */
  constructor(url) {
    this.url = url;
    const panel = byId("coach");
    panel.open = recall("coach-folded") !== true;
    panel.addEventListener("toggle", () => remember("coach-folded", !panel.open));
    this.#rest();
  }

  /** @param {import("./scene.js").Scene} scene @param {any[] | undefined} events None in a snapshot. */
  update(scene, events) {
    const turn = isYourTurn(scene) ? scene.seq : null;
    if (turn === this.#turn || (turn && this.#turn && events?.length === 0)) return;
    if (this.#turn) this.#judge(this.#turn);
    this.#turn = turn;
    if (turn) this.#advise(turn);
    else this.#rest();
  }

  #rest() {
    show(byId("coach-advice"), el("span.muted", {}, "The best move comes here on your turn."));
  }

  async #advise(seq) {
    show(byId("coach-advice"), el("span.muted", {}, "Thinking…"));
    const said = await this.#ask(seq, () => this.#turn === seq);
    if (!said) return;
    if (said.error) return show(byId("coach-advice"), said.error);
    const board = el("a", { href: said.board, target: "_blank" }, "Every move");
    show(byId("coach-advice"), el("strong", {}, said.best), ` ${said.reason} `, board);
  }

  async #judge(seq) {
    this.#last = seq;
    show(byId("coach-last"));
    const said = await this.#ask(seq, () => this.#last === seq);
    if (!said?.played) return;
    byId("coach-last").toggleAttribute("data-costly", said.is_costly);
    show(byId("coach-last"), said.played);
  }

  /** Null once the answer is no longer wanted. */
  async #ask(seq, isWanted) {
    for (let looks = 0; looks < MOST_LOOKS && isWanted(); looks++) {
      const said = await fetch(`${this.url}?seq=${seq}`)
        .then((answer) => answer.json())
        .catch(() => SILENT);
      if (!said.thinking) return isWanted() ? said : null;
      await new Promise((resume) => setTimeout(resume, PAUSE_MS));
    }
    return isWanted() ? SILENT : null;
  }
}
