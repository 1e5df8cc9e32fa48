// Each seat's chance in a spectator's standings, where the event shows them.
import { byId, el, show } from "./dom.js";

let latest = null;

/** @param {{hand: number, chances: number[], goal: string}} message */
export function noteChances(message) {
  latest = message;
  byId("chance-heading").hidden = byId("chance-note").hidden = false;
  show(byId("chance-note"), `The chance of ${message.goal}, as of the last settled hand.`);
}

/** They hold for as long as the stacks beside them. */
function hold({ hand, phase, tiebreak }) {
  return !tiebreak && phase !== "over" && latest.hand === hand - (phase !== "settled");
}

function percent(chance) {
  if (chance < 0.01) return "<1%";
  return chance > 0.99 ? ">99%" : `${Math.round(100 * chance)}%`;
}

/** Nothing at a table that has no chances. */
export function chanceCell(table, { seat, out }) {
  if (!latest) return null;
  return el("td.number.chance", {}, hold(table) && !out && percent(latest.chances[seat - 1]));
}
