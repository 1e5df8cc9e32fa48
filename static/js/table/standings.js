// Where the table stands: the strip of facts above the felt, and the list of stacks.
import { chanceCell } from "./chances.js";
import { byId, el, show, spoken } from "./dom.js";
import { playerName } from "./pieces.js";
import { isBye, isYou, lowestAtRisk, seatOf, tiebreakName } from "./scene.js";
import { chips, EXITS, signed } from "./words.js";

/** For a table that has no goal of its own in words. */
function goal(cuts) {
  if (cuts.length === 0) return "Play for a high score";
  const first = cuts[0] === 1 ? "Winner" : `Top ${cuts[0]}`;
  if (cuts.length > 1) return `${first} on, top ${cuts.at(-1)} stay in`;
  return cuts[0] === 1 ? "Top stack wins" : `${first} go on`;
}

function threats({ table }) {
  if (!lowestAtRisk(table) || table.tiebreak) return [];
  const now = table.next_elimination === table.hand;
  return [
    table.next_elimination && [
      now ? "Elimination hand" : `Elimination on ${table.next_elimination}`,
      now,
    ],
    table.knockout_live && [
      table.knockout_due ? "Knockout after this hand" : "Knockout Card in play",
      table.knockout_due,
    ],
  ].filter(Boolean);
}

/** @param {import("./scene.js").Scene} scene */
export function drawFacts(scene) {
  const { table, rules } = scene;
  const { tiebreak } = table;
  const hand = tiebreak
    ? `${tiebreakName(scene)} hand ${Math.max(1, tiebreak.hand)} of ${tiebreak.hands}`
    : `Hand ${table.hand + (table.phase === "waiting")} of ${table.hands}`;
  const isToCome = (number) => number >= table.hand && number < table.hands;
  const count = !tiebreak && table.phase !== "over" && rules.count_after.find(isToCome);
  show(
    byId("facts"),
    el("li", { id: "hand-number" }, isBye(scene) ? "Bye" : hand),
    el("li", {}, byId("facts").dataset.goal || goal(table.cuts)),
    threats(scene).map(([text, urgent]) => el("li", { "data-urgent": urgent }, text)),
    count && el("li", {}, `Count after ${count}`),
  );
}

/** By place once there are places, and until then by chips. */
export function ranked(table) {
  const order = (a, b) => a.place - b.place || !!a.out - !!b.out || b.chips - a.chips;
  const seats = table.seats.toSorted(order);
  return seats.map((seat) => ({
    ...seat,
    rank: seat.place ?? (seat.out ? null : seats.findIndex((other) => !order(other, seat)) + 1),
  }));
}

function gap(scene, seat, leader) {
  if (seat.out) return EXITS[seat.out][0];
  const own = scene.you && seatOf(scene, scene.you.seat);
  const difference = seat.chips - (own && !own.out ? own : leader).chips;
  return difference ? signed(difference) : "";
}

/** @param {import("./scene.js").Scene} scene @param {(seat: number) => any} mark Goes before a name. */
export function drawStandings(scene, mark = () => null) {
  const seats = ranked(scene.table);
  const rows = seats.map((seat, index) =>
    el(
      "tr",
      {
        "data-you": isYou(scene, seat.seat),
        "data-out": Boolean(seat.out),
        "data-cut": scene.table.cuts.includes(index + 1),
      },
      el("td.rank", {}, seat.rank ?? "–"),
      el(
        "th",
        { scope: "row" },
        el("span.who", {}, mark(seat.seat), playerName(scene.players[seat.seat - 1])),
        isYou(scene, seat.seat) && spoken(" (you)"),
      ),
      el("td.number", {}, chips(seat.chips)),
      el("td.number.gap", {}, gap(scene, seat, seats[0])),
      chanceCell(scene.table, seat),
    ),
  );
  show(byId("standings"), rows);
}
