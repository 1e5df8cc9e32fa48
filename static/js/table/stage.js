// Puts each scene of a live table on the screen, with its log and its explanations.
import { isYourTurn } from "./decisions.js";
import { appendLines, byId } from "./dom.js";
import { dealingTimes, drawFelt, drawMoments } from "./felt.js";
import { nextMoments, toShow } from "./moments.js";
import { describe, logLine, narrate, yourTurn } from "./narration.js";
import { drawFacts, drawStandings } from "./standings.js";
import { isolated } from "./words.js";

const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** A settled hand with its cards on the felt but nothing paid yet. */
function unpaid(scene, before) {
  const seats = before.table.seats.map((seat, index) => {
    const { box } = scene.table.seats[index];
    const hands = box?.hands.map((hand) => ({ ...hand, outcome: null }));
    return { ...seat, box: box && { ...box, net: null, hands } };
  });
  const table = { ...before.table, phase: "dealer", seats, dealer: scene.table.dealer, turn: null };
  return { ...scene, table, status: "playing" };
}

export class Stage {
  #scene = null;
  #moments = [];
  #payOut = null;
  #timer = 0;

  /** @param {number} pace @param {(scene: any, events?: any[]) => void} onShown */
  constructor(pace, onShown) {
    this.pace = Math.min(1, pace);
    this.onShown = onShown;
    document.body.toggleAttribute("data-still", pace === 0);
  }

  /** @param {...import("./narration.js").Line} lines */
  log(...lines) {
    appendLines(byId("log"), lines.map(logLine));
  }

  /** While a hand is still being paid, they are drawn when it has been. */
  redrawStandings() {
    if (this.#scene && !this.#payOut) drawStandings(this.#scene);
  }

  /** Put a player's new name into all that has been said of them. */
  rename(old, name) {
    this.#payOut?.();
    const mend = (text) => text.split(isolated(old)).join(isolated(name));
    this.#moments = this.#moments.map((moment) => ({ ...moment, text: mend(moment.text) }));
    for (const line of byId("log").children) {
      if (line.textContent.includes(isolated(old))) line.textContent = mend(line.textContent);
    }
  }

  /**
   * Only the result of a hand ever waits, for the dealer's cards, and the next scene ends that wait.
   * @param {import("./scene.js").Scene} scene @param {any[] | undefined} events None in a snapshot.
   */
  present(scene, events) {
    this.#payOut?.();
    const before = this.#scene;
    this.#scene = scene;
    const pace = stillness.matches || document.hidden ? 0 : this.pace;
    if (!pace || !events?.some(({ kind }) => kind === "hand_settled")) {
      drawFelt(scene, events, pace);
      return this.#tell(scene, events, before);
    }
    const staged = unpaid(scene, before);
    drawFelt(staged, events, pace);
    this.onShown(staged, events);
    this.#payOut = () => {
      clearTimeout(this.#timer);
      this.#payOut = null;
      drawFelt(scene);
      this.#tell(scene, events, before);
    };
    this.#timer = setTimeout(this.#payOut, dealingTimes(events, pace).total + 150);
  }

  #tell(scene, events, before) {
    this.#moments = events ? nextMoments(this.#moments, scene, events) : [];
    drawMoments(toShow(this.#moments, scene));
    drawFacts(scene);
    drawStandings(scene);
    const lines = events ? narrate(scene, events) : describe(scene);
    const asked = isYourTurn(scene) && (lines.length > 0 || !isYourTurn(before));
    this.log(...lines, ...(asked ? [yourTurn(scene)] : []));
    this.onShown(scene, events);
  }
}
