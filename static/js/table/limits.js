// The betting limits, which may change from a hand on. As `Rules.on_hand` in blackjack/rules.py.
import { chips } from "./words.js";

/** @typedef {{min_bet: number, max_bet: number}} Limits */

/** @returns {Limits} */
const limitsOn = (rules, number) =>
  rules.limits_from.findLast(({ hand }) => hand <= Math.max(1, number)) ?? rules;

/** The hand that is in play or comes next. A tie-break has the limits of the one before it. */
function handToBetOn({ table }) {
  const between = ["settled", "waiting"].includes(table.phase) && !table.tiebreak;
  return table.hand + Number(between);
}

/** @param {import("./scene.js").Scene} scene @returns {Limits} */
export const limitsNow = (scene) => limitsOn(scene.rules, handToBetOn(scene));

/** With less after the hand, a player is broke. @param {import("./scene.js").Scene} scene */
export function leastToStay(scene) {
  const { table, rules } = scene;
  const next = table.tiebreak ? table.hand : Math.min(handToBetOn(scene) + 1, table.hands);
  return limitsOn(rules, next).min_bet;
}

/** The next change that this table can reach, if any. @returns {(Limits & {hand: number}) | undefined} */
export function nextLimits(scene) {
  const { table, rules } = scene;
  if (table.phase === "over") return undefined;
  return rules.limits_from.find(({ hand }) => hand > handToBetOn(scene) && hand <= table.hands);
}

/** @param {Limits} limits */
export const limitsName = ({ min_bet, max_bet }) => `${chips(min_bet)} to ${chips(max_bet)}`;
