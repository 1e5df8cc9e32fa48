// Each step of a check: what is recomputed, whether it agrees with the proof, and how it is shown.
import { dealHands, drawOrder, drawTickets, mix, Stream } from "./lots.js";
import { cardsOf } from "./reading.js";
import { cardSteps, seatingSteps } from "./seatings.js";
import { seenBefore } from "./seen.js";
import { fromHex, sha256, toHex } from "./sha256.js";
import {
  cardFace,
  count,
  digests,
  folded,
  label,
  longTable,
  make,
  orWrong,
  same,
  state,
} from "./show.js";

/**
 * @typedef {object} Step
 * @property {string} title
 * @property {"holds" | "fails" | "note" | "warning"} state
 * @property {string} text
 * @property {Node[]} [shown]
 */

/** The fields that go into the key: those of the whole, then those of each player or step. */
const KEY_FIELDS = {
  table: [[], ["id", "value"]],
  draw: [["seats"], ["id", "value", "tickets"]],
  seating: [["table_count"], ["id", "value", "route", "origin"]],
  cards: [["table_size"], ["id", "tables", "value", "apart", "fixed_seat"]],
  lot: [
    ["label", "seats"],
    ["id", "rank"],
  ],
};

function seedStep(proof, published) {
  const hash = toHex(sha256(fromHex(proof.seed)));
  const stated = [published, proof.commitment.toLowerCase()].find((one) => one && one !== hash);
  return {
    title: "The seed matches its hash",
    state: state(!stated),
    text: "The server published a hash first, and revealed the seed afterwards. Any other seed would give another hash.",
    shown: [digests({ Seed: proof.seed, "Its SHA-256": hash, "Published hash": stated ?? hash })],
  };
}

function seenStep(proof) {
  const seen = seenBefore(proof.commitment.toLowerCase());
  if (!seen) {
    const text = "If you noted the hash beforehand, compare it with the one above.";
    return { title: "This browser has no earlier record of the hash", state: "note", text };
  }
  const title = "This browser saw that hash beforehand";
  if (typeof seen.value !== "string" || !seen.value) {
    return { title, state: "holds", text: "So the seed has not been swapped since." };
  }
  const shown = [digests({ "Your value": seen.value })];
  if (proof.players.some((player) => player.value === seen.value)) {
    return { title, state: "holds", text: "Your own random value was mixed in, too.", shown };
  }
  if (proof.players.some((player) => player.value === seen.elsewhere)) {
    const text =
      "Before play, the table showed this browser that another device had replaced it. That value was mixed in. If you gave none elsewhere, tell the director.";
    const both = [digests({ "Given here": seen.value, "Given elsewhere": seen.elsewhere })];
    return { title: `${title}, and your value was replaced`, state: "note", text, shown: both };
  }
  const text =
    "Either you changed it on another device, or it arrived too late, or the server left it out.";
  return { title: `${title}, but your value is not in the proof`, state: "warning", text, shown };
}

function keyStep(proof, key, nameOf) {
  const verdict = state(toHex(key) === proof.key.toLowerCase());
  const keys = digests({ "Key, worked out here": toHex(key), "Key in the proof": proof.key });
  if (proof.kind === "lot") {
    const text =
      "The key ties the players and their ranks to this proof. A lot among equals comes from the seed alone, with no player’s value. That seed may have been public since the round was seated.";
    return { title: "The players and their ranks", state: verdict, text, shown: [keys] };
  }
  const byCards = proof.kind === "cards";
  const players = byCards ? proof.steps.filter((step) => step.tables) : proof.players;
  const tickets = proof.kind === "draw";
  const row = (index) => {
    const { id, value, tickets: held } = players[index];
    const shownId = byCards ? [] : [String(id)];
    return [...shownId, nameOf(id), make("code", label(value)), ...(tickets ? [String(held)] : [])];
  };
  const headings = [
    ...(byCards ? [] : ["Id"]),
    "Player",
    "Random value",
    ...(tickets ? ["Tickets"] : []),
  ];
  return {
    title: "The players’ values are mixed in",
    state: verdict,
    text: byCards
      ? "Each card comes from the seed and its buyer’s own value. The key ties every value and wish to this proof."
      : "The seed and every player’s own value make one key, and all the rest comes from that key.",
    shown: [
      keys,
      folded(
        `The values of ${count(players.length, byCards ? "card" : "player")}`,
        make(byCards ? "div.by-name" : "div", longTable(headings, players.length, row)),
      ),
    ],
  };
}

function seatsStep({ players, seats, script }, key, nameOf) {
  const order = new Stream(key, "seats").shuffled(players.map((player) => player.id));
  const drawn = script.rules.first_button === "drawn";
  const button = drawn ? 1 + new Stream(key, "button").below(players.length) : 1;
  const seat = (at) => [
    String(at + 1),
    orWrong(order[at] === seats[at], nameOf(order[at]), nameOf(seats[at])),
  ];
  const starts = `The button starts on seat ${button}${drawn ? "" : ", as the rules say"}`;
  return {
    title: "The seats and the button",
    state: state(same(order, seats) && button === script.button),
    text: "The key shuffles the players into their seats.",
    shown: [
      longTable(["Seat", "Player"], order.length, seat),
      make("p", orWrong(button === script.button, starts, `seat ${script.button}`), "."),
      ...(script.extra_power_chips ?? []).flatMap((bought, at) =>
        bought ? [make("p", nameOf(order[at]), ` bought ${count(bought, "Power Chip")}.`)] : [],
      ),
    ],
  };
}

function givenStep({ players, seats, given_cards: cards }) {
  const inOrder = players.map((_, at) => at + 1);
  if (players.filter((player) => player.value).length > 1 || !same(seats, inOrder)) {
    const text = "Only a practice table against bots may have any, and this is not one.";
    return { title: "Cards that are given, and not drawn", state: "fails", text };
  }
  return {
    title: "This table plays on from another one",
    state: "warning",
    text: `The seats, the button and the first ${count(cards, "card")} are given, and do not come from the key. That is right only for a practice table opened with “Try it again”.`,
  };
}

function* tableSteps(proof, key, nameOf) {
  const { script, given_cards } = proof;
  yield given_cards === undefined ? seatsStep(proof, key, nameOf) : givenStep(proof);

  const stated = script.hands.map(cardsOf);
  const counts = stated.map((cards) => cards.length);
  const hands = dealHands(key, script.rules, counts, stated.flat().slice(0, given_cards ?? 0));
  const firstWrong = hands.findIndex((cards, index) => !same(cards, stated[index]));
  const hand = (index) => {
    const claims = stated[index];
    const faces = hands[index].map((card, at) =>
      orWrong(card === claims[at], cardFace(card), claims[at].slice(0, 8)),
    );
    return [String(index + 1), make("span.faces", ...faces)];
  };
  yield {
    title: "Every card",
    state: state(firstWrong < 0),
    text: `Your browser shuffled the shoes again, and dealt these ${count(hands.flat().length - (given_cards ?? 0), "card")}${given_cards ? " after those given" : ""}. Tie-break hands count as deals too.`,
    shown: [longTable(["Deal", "Cards, as they left the shoe"], hands.length, hand, firstWrong)],
  };
}

function* drawSteps({ players, seats, winners, void_reason }, key, nameOf) {
  const drawn = drawTickets(key, seats, players);
  const agrees = (at) =>
    drawn[at].ticket === winners[at]?.ticket && drawn[at].id === winners[at].id;
  const firstWrong = drawn.findIndex((_, at) => !agrees(at));
  const row = (at) => {
    const stated = winners[at]
      ? `ticket ${winners[at].ticket} of player ${winners[at].id}`
      : "none";
    const ticket = make("span.drawn-ticket", String(drawn[at].ticket));
    return [String(at + 1), ticket, orWrong(agrees(at), nameOf(drawn[at].id), stated)];
  };
  const tickets = players.reduce((total, player) => total + player.tickets, 0);
  const surplus = winners.length > drawn.length ? `, but the proof lists ${winners.length}` : "";
  yield {
    title: "The tickets",
    state: state(firstWrong < 0 && drawn.length === winners.length),
    text: `Your browser shuffled the ${count(tickets, "ticket")} again, and drew ${count(drawn.length, "winner")}${surplus}.`,
    shown: [longTable(["Seat", "Ticket", "Player"], drawn.length, row, firstWrong)],
  };
  if (void_reason) {
    const text = "It gave nobody a seat. The reason given:";
    const shown = [make("p", label(void_reason))];
    yield { title: "The director voided this draw", state: "warning", text, shown };
  }
}

function* lotSteps(proof, _key, nameOf) {
  const { seats, order: stated, chosen } = proof;
  const order = drawOrder(fromHex(proof.seed), proof.label, proof.players);
  const firstWrong = order.findIndex((one, at) => one.id !== stated[at]);
  const isTied = (at) => [at - 1, at + 1].some((next) => order[next]?.rank === order[at].rank);
  const row = (at) => [
    String(at + 1),
    orWrong(order[at].id === stated[at], nameOf(order[at].id), nameOf(stated[at])),
    `${order[at].rank}${isTied(at) ? " (tied)" : ""}`,
  ];
  const surplus = stated.length > order.length ? ` The proof lists ${stated.length}.` : "";
  yield {
    title: "The order",
    state: state(firstWrong < 0 && order.length === stated.length),
    text: `Your browser shuffled ${count(order.length, "player")} again, and sorted them by rank. The lot decides only among equals.${surplus}`,
    shown: [longTable(["Order", "Player", "Rank"], order.length, row, firstWrong)],
  };
  if (!seats && !chosen.length) return;
  const due = order.slice(0, seats).map((one) => one.id);
  const listed = Array.from({ length: Math.max(due.length, chosen.length) }, (_, at) => at);
  const pick = (at) => [
    String(at + 1),
    orWrong(due[at] === chosen[at], nameOf(due[at]), nameOf(chosen[at])),
  ];
  const firstUndue = listed.findIndex((at) => due[at] !== chosen[at]);
  yield {
    title: "Who was chosen",
    state: state(firstUndue < 0),
    text: `The first ${count(due.length, "player")} in that order.`,
    shown: [longTable(["Order", "Player"], listed.length, pick, firstUndue)],
  };
}

const OWN_STEPS = {
  table: tableSteps,
  draw: drawSteps,
  seating: seatingSteps,
  cards: cardSteps,
  lot: lotSteps,
};

/** @param {string} [published] The hash that the site shows for it. @returns {Step[]} */
export function check(proof, published) {
  const [whole, each] = KEY_FIELDS[proof.kind];
  const inputs = proof.kind === "cards" ? proof.steps : proof.players;
  const key = mix(fromHex(proof.seed), [
    proof.kind,
    ...whole.map((name) => proof[name]),
    ...inputs.flatMap((one) => each.map((name) => one[name])),
  ]);
  const names = new Map(proof.players.map((player) => [player.id, player.name]));
  const nameOf = (id) => label(names.get(id), id === undefined ? "nobody" : `Player ${id}`);
  return [
    seedStep(proof, published),
    seenStep(proof),
    keyStep(proof, key, nameOf),
    ...OWN_STEPS[proof.kind](proof, key, nameOf),
  ];
}
