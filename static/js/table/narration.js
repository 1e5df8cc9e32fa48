// The table as text, complete enough to play from with a screen reader.
import { el } from "./dom.js";
import { momentOf, standingMoment } from "./moments.js";
import { boxOf, isBye, isYou, nameOf, seatOf, stackOf, tiebreakName } from "./scene.js";
import { aCard, chips, counted, handName, listed, ordinal, rankName, totalName } from "./words.js";

/** @typedef {{text: string, kind?: string}} Line */

const forAmount = (amount) => (amount === undefined ? "" : ` for ${chips(amount)}`);
const unasked = (event) => (event.auto ? " (automatic)" : "");

function bet({ amount, secret }) {
  if (!secret) return `bet ${chips(amount)}`;
  return amount === undefined ? "made a Secret Bet" : `bet ${chips(amount)} in secret`;
}

function drew(event, scene, events) {
  const hands = boxOf(scene, event.seat).hands;
  const same = (other) =>
    other.kind === "card" && other.seat === event.seat && other.hand === event.hand;
  const total = events.findLast(same) === event && event.card && totalName(hands[event.hand]);
  const where = hands.length > 1 ? ` to hand ${event.hand + 1}` : "";
  return `drew ${aCard(event.card)}${where}${total ? ` (${total})` : ""}`;
}

function result({ seat, net }, scene) {
  const change = net ? `${net > 0 ? "won" : "lost"} ${chips(Math.abs(net))}` : "broke even";
  const hands = boxOf(scene, seat).hands.map((hand) =>
    hand.outcome === "surrender" ? "a surrender" : totalName(hand),
  );
  return `${change} with ${listed(hands).replaceAll(", bust", " (bust)")}`;
}

/** What a seat did, to follow its name. */
const DEEDS = {
  bet,
  result,
  card: drew,
  insure: (event) => `insured${forAmount(event.amount)}`,
  decline: () => "declined insurance",
  insurance_answered: () => "answered on insurance in secret",
  stand: () => "stood",
  done: () => "stood or surrendered in secret",
  surrender: () => "surrendered",
  double: (event) =>
    `doubled${forAmount(event.amount)}${event.power ? " with the Power Chip" : ""}`,
  split: () => "split",
  swap: (event) => `used the Power Chip to swap ${aCard(event.old)} for ${aCard(event.card)}`,
  preview: (event) => `looked at the next card${event.card ? `: ${aCard(event.card)}` : ""}`,
  keep: () => "kept the card",
  redraw: () => "burned the card",
  hole_card: (event) => `turned over ${aCard(event.card)}`,
  forfeit: () => "will leave the table after the hand",
};

function heading({ number, tiebreak, button }, scene) {
  const title = tiebreak ? `${tiebreakName(scene)} hand` : `Hand ${number} of ${scene.table.hands}`;
  return `${title}. Button: ${nameOf(scene, button)}.`;
}

function stacks(event, scene) {
  const named = event.chips.map(
    (stack, index) => stack !== null && `${nameOf(scene, index + 1)}: ${chips(stack)}`,
  );
  return `Stacks now. ${named.filter(Boolean).join("; ")}.`;
}

function places(event, scene) {
  const order = [...event.places.entries()].sort((a, b) => a[1] - b[1]);
  const named = order.map(([index, place]) => `${ordinal(place)} ${nameOf(scene, index + 1)}`);
  return `The table is over: ${named.join(", ")}.`;
}

function dealerPlays({ blackjack }, { table }) {
  const [, hole, ...drawn] = table.dealer.cards;
  const draws = drawn.length ? `, drew ${listed(drawn.map(aCard))}` : "";
  return `Dealer turned over ${aCard(hole)}${draws} (${totalName({ ...table.dealer, blackjack })}).`;
}

const SENTENCES = {
  hand_started: heading,
  hand_settled: stacks,
  table_over: places,
  dealer_reveals: dealerPlays,
  no_blackjack: () => "Dealer has no blackjack.",
  cut_card: () => "The cut card is out: the next hand uses a new shoe.",
  new_shoe: () => "A new shoe is in play.",
};

/** The opening cards read better as a line for each seat than as a line for each card. */
function openingDeal(scene, dealt) {
  const seats = [...new Set(dealt.filter(({ kind }) => kind === "card").map(({ seat }) => seat))];
  const lines = seats.map((seat) => {
    const cards = dealt.filter((event) => event.kind === "card" && event.seat === seat);
    const hand = { ...boxOf(scene, seat).hands[0], cards: cards.map(({ card }) => card) };
    return {
      text: `${nameOf(scene, seat)} got ${handName(hand)}.`,
      kind: isYou(scene, seat) && "own",
    };
  });
  const up = dealt.find(({ kind }) => kind === "dealer_card").card;
  return [...lines, { text: `Dealer shows ${aCard(up)}.` }];
}

const told = (moment) => moment && { text: `${moment.title}. ${moment.text}`, kind: "moment" };

function linesFor(event, scene, events) {
  const deed = DEEDS[event.kind]?.(event, scene, events);
  const sentence = SENTENCES[event.kind]?.(event, scene);
  return [
    deed && {
      text: `${nameOf(scene, event.seat)} ${deed}${unasked(event)}.`,
      kind: isYou(scene, event.seat) && "own",
    },
    sentence && { text: sentence, kind: event.kind },
    told(momentOf(scene, event)),
    event.kind === "hand_started" && !event.tiebreak && told(standingMoment(scene)),
  ];
}

/** @param {import("./scene.js").Scene} scene After the events. @returns {Line[]} */
export function narrate(scene, events) {
  const dealerCards = events.filter(({ kind }) => kind === "dealer_card");
  const opens = dealerCards.length > 0 && events.some(({ kind }) => kind === "bet");
  const dealt = opens ? events.slice(0, events.indexOf(dealerCards[1]) + 1) : [];
  return events
    .flatMap((event) => {
      if (event === dealt.at(-1)) return openingDeal(scene, dealt);
      return event.kind === "card" && dealt.includes(event) ? [] : linesFor(event, scene, events);
    })
    .filter(Boolean);
}

/** For somebody who has just arrived. @returns {Line[]} */
export function describe(scene) {
  const { table } = scene;
  const seats = table.seats.filter((seat) => !seat.out || seat.box);
  const lines = seats.map((seat) => {
    const box = boxOf(scene, seat.seat);
    const parts = [
      counted(stackOf(seat), "chip"),
      box && box.bet !== 0 && bet({ amount: box.bet ?? undefined, secret: box.secret }),
      ...(box?.hands ?? []).map(handName),
    ];
    return { text: `${nameOf(scene, seat.seat)}: ${parts.filter(Boolean).join(", ")}.` };
  });
  const started = table.phase !== "waiting" && !isBye(scene);
  const title = started ? `Hand ${table.hand} of ${table.hands}.` : "The seats are drawn.";
  const dealer = table.dealer.cards.length > 0 && {
    text: `Dealer has ${handName({ ...table.dealer })}.`,
  };
  return [
    { text: title, kind: "hand_started" },
    ...lines,
    dealer,
    told(standingMoment(scene)),
  ].filter(Boolean);
}

/** The decision that is open to the viewer. @returns {Line} */
export function yourTurn(scene) {
  const { table, you } = scene;
  const { bet: limits } = you.options;
  if (limits) {
    const stack = chips(stackOf(seatOf(scene, you.seat)));
    return {
      text: `Your turn: bet ${chips(limits.min)} to ${chips(limits.max)}. You have ${stack}.`,
      kind: "turn",
    };
  }
  const hand = boxOf(scene, you.seat).hands[table.phase === "insurance" ? 0 : table.turn.hand];
  const { preview } = boxOf(scene, you.seat);
  const moves = preview
    ? `keep the ${rankName(preview)} or redraw`
    : Object.keys(you.options).join(", ");
  return {
    text: `Your turn: ${handName(hand)} against ${aCard(table.dealer.cards[0])}. You may ${moves}.`,
    kind: "turn",
  };
}

/** @param {Line} line */
export const logLine = ({ text, kind }) => el("p", { "data-kind": kind }, text);
