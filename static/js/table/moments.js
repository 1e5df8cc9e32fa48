// The special moments of a table, each explained in a sentence.
import { leastToStay, limitsName, limitsNow, nextLimits } from "./limits.js";
import {
  isYou,
  lowestAtRisk,
  nameOf,
  playsForScore,
  tiebreakName,
  wasDisqualified,
} from "./scene.js";
import { chips, counted, EXITS, listed, ordinal } from "./words.js";

/** @typedef {{title: string, text: string, tone?: "danger" | "secret"}} Moment */

function tie(scene, { seats, for_lowest, place, hands, repeat }) {
  const who = listed(seats.map((seat) => nameOf(scene, seat)));
  const prize = for_lowest ? "the lowest stack" : `${ordinal(place)} place`;
  const ending = for_lowest ? "Whoever ends lowest is out." : "Most chips ranks first.";
  return {
    title: tiebreakName(scene),
    text: `${who} ${repeat ? "tied again" : "tied"} for ${prize}: ${counted(hands, "hand")} with separate chips. ${ending}`,
  };
}

function count(scene, event) {
  const stacks = [...event.chips.entries()].filter(([, stack]) => stack !== null);
  stacks.sort((a, b) => b[1] - a[1]);
  const text = stacks.map(([index, stack]) => `${nameOf(scene, index + 1)}:\u00a0${chips(stack)}`);
  return { title: `Count after hand ${event.number}`, text: `${text.join(" · ")}.` };
}

function secretRevealed(scene, { seat, secret, bet, insurance, outcomes }) {
  const deeds = [
    `bet ${chips(bet)}`,
    insurance > 0 && `insured for ${chips(insurance)}`,
    outcomes.includes("surrender") && "surrendered",
  ];
  const text = `${nameOf(scene, seat)} ${listed(deeds.filter(Boolean))}.`;
  return secret && { title: "Secret Bet revealed", text, tone: "secret" };
}

function exit(scene, { seat, reason }) {
  if (isYou(scene, seat) && wasDisqualified(scene)) {
    return { title: "Disqualified", text: "You have left the table.", tone: "danger" };
  }
  const [title, why] = EXITS[reason];
  return { title, text: `${nameOf(scene, seat)} went out: ${why}.`, tone: "danger" };
}

function knockoutCard({ table }) {
  const title = "Knockout Card";
  if (playsForScore(table)) return { title, text: "It takes nobody at a leaderboard’s table." };
  const text =
    "After this hand the lowest stack is out, unless someone has left the table by then.";
  return { title, text, tone: "danger" };
}

function changingLimits(scene) {
  const [{ table }, now, next] = [scene, limitsNow(scene), nextLimits(scene)];
  if (next?.hand === table.hand + 1) {
    const least = leastToStay(scene);
    const warning = least > now.min_bet ? ` Whoever has under ${chips(least)} is then out.` : "";
    return { title: "Limits change", text: `Next hand, bets are ${limitsName(next)}.${warning}` };
  }
  const fresh = now.hand === table.hand && table.hand > 1;
  return fresh ? { title: "New limits", text: `Bets are now ${limitsName(now)}.` } : null;
}

const EXPLAINED = {
  tiebreak: tie,
  count,
  result: secretRevealed,
  out: exit,
  knockout_card: knockoutCard,
  spared: ({ table }, { reason }) => ({
    title: "The lowest stack is spared",
    text:
      reason === "knocked_out" && table.seats.some((seat) => seat.out)
        ? "Someone has already left, so the Knockout Card takes nobody."
        : "The table has played its last hand.",
  }),
  late_penalty: (scene, { seat, amount }) => ({
    title: "Late penalty",
    text: `${nameOf(scene, seat)} missed the hand and lost ${counted(amount, "chip")}.`,
  }),
  tiebreak_over: (scene, { order }) => ({
    title: `${tiebreakName(scene)} over`,
    text: `${order.map((seats) => listed(seats.map((seat) => nameOf(scene, seat)))).join(", then ")}.`,
  }),
};

/** @param {import("./scene.js").Scene} scene @returns {Moment | null} */
export const momentOf = (scene, event) => EXPLAINED[event.kind]?.(scene, event) || null;

/** What is special about the hand in play. It needs no events, so a reload shows it too. */
export function standingMoment(scene) {
  const { table } = scene;
  if (table.phase === "over") return null;
  if (table.tiebreak) return tie(scene, table.tiebreak);
  if (table.phase === "settled" || table.phase === "waiting") return null;
  const [stakes, limits] = [atStake(scene), changingLimits(scene)];
  if (!stakes || !limits) return stakes ?? limits;
  return { ...stakes, text: `${stakes.text} ${limits.text}` };
}

function atStake(scene) {
  const { table } = scene;
  if (table.hand === table.hands) {
    const outcome = playsForScore(table) ? "are the scores" : "decide the places";
    return { title: "Last hand", text: `The stacks after this hand ${outcome}.` };
  }
  if (!lowestAtRisk(table)) return null;
  if (table.knockout_due) return knockoutCard(scene);
  if (table.next_elimination !== table.hand) return null;
  const text = "The lowest stack after this hand is out, unless someone goes broke on it.";
  return { title: "Elimination hand", text, tone: "danger" };
}

/** The moments to show now: those of a hand's end stay up until the next cards are dealt. */
export function nextMoments(shown, scene, events) {
  const stale = events.some(({ kind }) => kind === "dealer_card" || kind === "hand_settled");
  return [...(stale ? [] : shown), ...events.map((event) => momentOf(scene, event))].filter(
    Boolean,
  );
}

/** One per title, the latest first, behind what holds for the whole hand. */
export function toShow(moments, scene) {
  const merged = new Map();
  const standing = standingMoment(scene);
  for (const moment of moments.toReversed()) {
    const later = merged.get(moment.title);
    if (moment.title === standing?.title) continue;
    merged.set(moment.title, later ? { ...moment, text: `${moment.text} ${later.text}` } : moment);
  }
  return [standing, ...merged.values()].filter(Boolean);
}
