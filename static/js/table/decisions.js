// What the viewer can decide in a scene. Nothing here touches the page.
import { leastToStay, limitsNow } from "./limits.js";
import { boxOf, hasEnded, isIn, isYou, nameOf, seatOf, stackOf } from "./scene.js";
import { aCard, chips, rankName, totalName } from "./words.js";

/** Whether the viewer has a seat, and it is still theirs to play. */
export const holdsSeat = ({ you, removal, leaving }) =>
  Boolean(you) && !removal && !leaving.includes(you.seat);

/** @param {import("./scene.js").Scene} scene */
export const isSittingOut = ({ you, sitting_out }) => sitting_out.includes(you?.seat);

/** @param {import("./scene.js").Scene} scene */
export const isYourTurn = (scene) =>
  scene.status === "playing" && holdsSeat(scene) && Object.keys(scene.you.options).length > 0;

/** The hand that the viewer is playing. */
export const handInPlay = (scene) => boxOf(scene, scene.you.seat).hands[scene.table.turn.hand];

/** Chips that the viewer has not staked. */
export function freeChips(scene) {
  const inHand = !["settled", "waiting"].includes(scene.table.phase);
  const box = inHand && boxOf(scene, scene.you.seat);
  return box ? box.behind : stackOf(seatOf(scene, scene.you.seat));
}

/** Whether staking this, and losing all that is staked, would leave too little to bet again. */
export const isAllIn = (scene, amount) => freeChips(scene) - amount < leastToStay(scene);

/** The limits of the viewer's next bet, if that is what they decide next. */
export function betLimits(scene) {
  const { table, rules, you } = scene;
  if (you.options.bet) return you.options.bet;
  const seat = seatOf(scene, you.seat);
  const between = ["settled", "waiting"].includes(table.phase);
  const dealtIn = table.tiebreak ? table.tiebreak.seats.includes(you.seat) : !seat.out;
  const yetToBet = table.phase === "betting" && boxOf(scene, you.seat)?.bet === 0;
  if (!dealtIn || !(between || yetToBet)) return null;
  const { min_bet, max_bet } = limitsNow(scene);
  const most = Math.min(max_bet, stackOf(seat));
  const secret = seat.secret_bets > 0 && !table.tiebreak;
  return { min: min_bet, max: most - (most % rules.bet_step), step: rules.bet_step, secret };
}

/** Which set of controls a scene calls for. */
export function modeOf(scene) {
  const { you } = scene;
  if (!you || scene.removal || hasEnded(scene)) return "watch";
  if (!isIn(scene, you.seat)) return "out";
  if (!holdsSeat(scene)) return "leaving";
  if (!isYourTurn(scene) && isSittingOut(scene)) return "away";
  if (betLimits(scene)) return "bet";
  if (you.options.decline) return "insure";
  return you.options.keep ? "preview" : "play";
}

/** @returns {import("./wager.js").Terms} */
export function termsFor(mode, scene, { lastBet, betsMade }) {
  const limits = mode === "bet" ? betLimits(scene) : scene.you.options[mode];
  const { min, max, step } = limits;
  const ends = [
    ["Min", min],
    [isAllIn(scene, max) ? "All in" : "Max", max],
  ];
  const terms = { min, max, step, chip: Math.max(step, scene.rules.bet_step) };
  if (mode === "bet") {
    // Nobody goes all in by repeating a bet that their stack has since shrunk to.
    const start = lastBet && !isAllIn(scene, Math.min(lastBet, max)) ? lastBet : min;
    const presets = ends.toSpliced(1, 0, ["Last", lastBet ?? min]);
    return {
      ...terms,
      key: `bet ${betsMade}`,
      start,
      presets,
      special: limits.secret && "Secret Bet",
    };
  }
  const key = `${mode} ${scene.table.hand} ${betsMade} ${scene.table.turn.hand}`;
  const presets = ends.toSpliced(1, 0, ["Half", max / 2]);
  return { ...terms, key, start: max, presets, special: limits.power && "Power Chip" };
}

// Shown in the place of the chips when there is no amount to choose.
export const NO_CHOICE = {
  bet: "The minimum is the only bet open to you.",
  insure: "Your chips leave no choice of amount.",
  double: "With your Power Chip you see the card first, then keep it or take the next one.",
};

const BETWEEN_TURNS = {
  waiting: "Shuffling…",
  dealer: "Dealer is playing",
  settled: "Next hand coming up…",
};
const DOING = { betting: "betting", insurance: "deciding on insurance" };

/** The line above the controls. */
export function promptFor(mode, scene) {
  const { table } = scene;
  if (scene.status === "paused") return "Paused";
  if (hasEnded(scene)) return "This table has ended";
  if (!isYourTurn(scene)) {
    if (!table.turn) return BETWEEN_TURNS[table.phase];
    if (isYou(scene, table.turn.seat)) return "The table is playing for you";
    return `${nameOf(scene, table.turn.seat)} is ${DOING[table.phase] ?? "playing"}`;
  }
  if (mode === "bet") return "Your turn: place your bet";
  if (mode === "insure") return "Your turn: insure against blackjack?";
  if (mode === "swap") return "Your turn: swap which card?";
  const { hands, preview } = boxOf(scene, scene.you.seat);
  const total = totalName(handInPlay(scene));
  if (mode === "preview") return `Your turn: keep the ${rankName(preview)} on ${total}?`;
  if (mode === "double") return `Your turn: double on ${total}?`;
  const which = hands.length > 1 ? `hand ${table.turn.hand + 1}, ` : "";
  return `Your turn: ${which}${total} against ${aCard(table.dealer.cards[0])}`;
}

/** @param {string} move As the table is told it, such as "bet 500 secret". */
export function allInQuestion(scene, move, amount) {
  const verb = { bet: "Bet", insure: "Insure for", double: "Double for", split: "Split for" }[
    move.split(" ")[0]
  ];
  const how = move.endsWith("secret") ? " in secret" : "";
  const left = freeChips(scene) - amount;
  return `${verb} ${chips(amount)}${how}? You would have ${left ? `only ${chips(left)}` : "no chips"} left.`;
}
