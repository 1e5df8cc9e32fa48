// How amounts, cards and results are put into words.

const grouped = new Intl.NumberFormat("en");
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 2 });

/** @param {number} amount */
export const chips = (amount) => grouped.format(amount);
/** @param {number} amount */
export const short = (amount) => compact.format(amount);
/** @param {number} amount */
export const signed = (amount) => `${amount < 0 ? "−" : "+"}${chips(Math.abs(amount))}`;
/** @param {number} place At one table, so below 20. */
export const ordinal = (place) => `${place}${["st", "nd", "rd"][place - 1] ?? "th"}`;
/** @param {number} count @param {string} thing */
export const counted = (count, thing) =>
  `${grouped.format(count)} ${thing}${count === 1 ? "" : "s"}`;
/** @param {string[]} items */
export const listed = (items) => new Intl.ListFormat("en-GB").format(items);
/** Keeps a right-to-left name from reordering the sentence around it. @param {string} name */
export const isolated = (name) => `\u2068${name}\u2069`;

const RANKS = { A: "ace", T: "10", J: "jack", Q: "queen", K: "king" };
const SUITS = { S: "spades", H: "hearts", D: "diamonds", C: "clubs" };

/** @param {string | null} card Such as "AS"; null if it is hidden. */
export const rankName = (card) => (card ? (RANKS[card[0]] ?? card[0]) : "face-down card");
/** @param {string | null} card */
export const aCard = (card) => `${/^[A8]/.test(card ?? "") ? "an" : "a"} ${rankName(card)}`;
/** @param {string | null} card */
export const cardName = (card) => rankName(card) + (card ? ` of ${SUITS[card[1]]}` : "");

/** A hand's total, or "" while it is hidden. */
export function totalName({ total, soft, blackjack }) {
  if (total === null) return "";
  if (blackjack) return "blackjack";
  if (total > 21) return `${total}, bust`;
  return soft && total < 21 ? `soft ${total}` : String(total);
}

/** Such as "a king and a 9 (19)". */
export function handName(hand) {
  const total = totalName(hand);
  return listed(hand.cards.map(aCard)) + (total && ` (${total})`);
}

/** Each way to leave a table: its label, and the reason in full. */
export const EXITS = {
  broke: ["Broke", "too few chips left for the minimum bet"],
  eliminated: ["Eliminated", "lowest stack after an elimination hand"],
  knocked_out: ["Knocked out", "lowest stack after the Knockout Card came up"],
  no_show: ["No-show", "never came to the table"],
  sat_out: ["Sat out", "away for more than five hands in a row"],
  disqualified: ["Left", "gave up the seat or was disqualified"],
};
