// A scene is one moment of a table as one viewer has it. The shapes inside it are described in
// blackjack/view_types.py.
import { isolated } from "./words.js";

/**
 * @typedef {object} Scene
 * @property {any} table The public view.
 * @property {any} rules
 * @property {{seat: number, name: string, bot: boolean}[]} players In seat order.
 * @property {{seat: number, box: any, options: Record<string, any>} | null} you
 * @property {number | null} [front] The seat to turn to the front, if the viewer has none in play.
 * @property {number[]} sitting_out
 * @property {number[]} [leaving] Seats that go when the hand is settled.
 * @property {{kind: "disqualified" | "barred", text: string} | null} [removal] The viewer's own.
 * @property {string} status
 * @property {number} [seq]
 * @property {number | null} [deadline]
 * @property {number | null} [paused_at]
 */

const CLOSING_HANDS = 5;

/** @param {Scene} scene @param {number} seat */
export const seatOf = (scene, seat) => scene.table.seats[seat - 1];

/** @param {Scene} scene @param {number} seat */
export const isYou = (scene, seat) => scene.you?.seat === seat;

/** @param {Scene} scene @param {number} seat */
export const boxOf = (scene, seat) =>
  (isYou(scene, seat) && scene.you.box) || seatOf(scene, seat).box;

/** A seat's name for a sentence. @param {Scene} scene @param {number} seat */
export const nameOf = (scene, seat) =>
  isYou(scene, seat) ? "You" : isolated(scene.players[seat - 1].name);

/** The stack that a seat plays with, before this hand's bets come off it. */
export const stackOf = (seat) => seat.tiebreak_chips ?? seat.chips;

/** All that rides on a box's cards, or null if that is secret. */
export function stakeOf(box) {
  if (box.bet === null) return null;
  const doubles = box.hands.reduce((sum, hand) => sum + hand.double, 0);
  return box.bet * Math.max(1, box.hands.length) + doubles;
}

/** @param {Scene} scene */
export const hasEnded = (scene) => ["finished", "abandoned"].includes(scene.status);

/** Whether a seat has hands left to play, in a tie-break perhaps. */
export const isIn = ({ table }, seat) =>
  !table.seats[seat - 1].out || Boolean(table.tiebreak?.seats.includes(seat));

/** Whether the table was over before a hand was dealt. */
export const isBye = ({ table }) => table.phase === "over" && table.hand === 0;

/** @param {Scene} scene */
export const wasDisqualified = (scene) => scene.removal?.kind === "disqualified";

/** @param {Scene} scene */
export const tiebreakName = ({ rules }) => (rules.tiebreak === "playoff" ? "Playoff" : "Tie-break");

/** Whether the table has no cut, and its stacks are compared with those of other tables. */
export const playsForScore = (table) => table.cuts.length === 0;

/** Whether the lowest stack can still be sent home. */
export function lowestAtRisk(table) {
  const remaining = table.seats.filter((seat) => !seat.out).length;
  const threat = table.next_elimination || (table.knockout_live && table.hand < table.hands);
  return Boolean(threat) && remaining > table.cuts[0] && table.phase !== "over";
}

/** @returns {Map<number, "leader" | "lowest" | "behind">} Who leads, and who is in danger. */
export function positions(table) {
  const { tiebreak } = table;
  const field = table.seats.filter((s) => (tiebreak ? tiebreak.seats.includes(s.seat) : !s.out));
  const stacks = field.map(stackOf).sort((a, b) => b - a);
  const found = new Map();
  if (table.phase === "over" || stacks[0] === stacks.at(-1)) return found;
  const cut = (tiebreak ?? table).cuts.at(-1);
  const closing = cut && (tiebreak || table.hands - table.hand < CLOSING_HANDS);
  const lowestGoes = tiebreak ? tiebreak.for_lowest : lowestAtRisk(table);
  for (const seat of field) {
    const stack = stackOf(seat);
    if (stack === stacks[0]) found.set(seat.seat, "leader");
    else if (lowestGoes && stack === stacks.at(-1)) found.set(seat.seat, "lowest");
    else if (closing && stack < stacks[cut - 1]) found.set(seat.seat, "behind");
  }
  return found;
}
