// A review's figures and moves, put into words.
import { el } from "../table/dom.js";
import { chips, isolated } from "../table/words.js";
import { gradeSign } from "./chart.js";

export const GRADES = { inaccuracy: "Inaccuracy", mistake: "Mistake", blunder: "Blunder" };

/** @param {number} share */
export const points = (share) => (100 * Math.abs(share)).toFixed(1);
/** @param {number} share */
export const percent = (share) => `${points(share)}%`;
/** @param {number} share */
export const change = (share) =>
  Number(points(share)) ? `${share < 0 ? "−" : "+"}${points(share)}` : "0.0";

// A move that is this close to the best is as good, as in study/positions/advice.py.
const LEAST_DOUBT = 0.005;

const NAMES = {
  decline: "no insurance",
  keep: "keep the card",
  insure: "insure for",
  swap: "swap card",
};

/** @param {string} move As a script writes it, such as "bet 1500 secret". */
export function moveName(move) {
  const [word, ...rest] = move.split(" ");
  const amount = rest.find((part) => Number(part));
  return [
    NAMES[word] ?? word,
    amount && `${word === "double" ? "for " : ""}${chips(Number(amount))}`,
    rest.includes("secret") && "in secret",
    rest.includes("power") && "with the Power Chip",
  ]
    .filter(Boolean)
    .join(" ");
}

export const gradeName = ({ grade }) =>
  el("strong.grade", { "data-grade": grade }, gradeSign(grade), GRADES[grade]);

const outlook = (chance, prize) => `${percent(chance)}${prize ? `, expected prize ${prize}` : ""}`;

/** @param {any} decision One of study/reviews/details.py. */
export function played({ move, timeout, chance, prize }) {
  return `${timeout ? "Timed out" : "Played"}: ${moveName(move)} (${outlook(chance, prize)}).`;
}

export function better({ cost, best, best_chance, best_prize }) {
  if (cost <= LEAST_DOUBT) return "It was as good as any.";
  return `Better: ${moveName(best)} (${outlook(best_chance, best_prize)}).`;
}

/** The engine knows seats by number, and the felt shows only names. */
export const withNames = (reason, players) =>
  reason.replace(/\bseat ([1-8])\b/gi, (_, seat) => isolated(players[seat - 1].name));

/** What a chance is the chance of. @param {number[]} cuts */
export function goalName({ score_to_beat, score_stood }, [cut]) {
  if (cut) return `Chance of ${cut === 1 ? "finishing first" : `finishing in the top ${cut}`}.`;
  const why = score_stood
    ? "the score to beat as the last hand began"
    : "a good score, since there was none to beat yet";
  return `Chance of ending above ${chips(Math.floor(score_to_beat * 2) / 2)}: ${why}.`;
}
