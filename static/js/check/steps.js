// Each step of a check: what is recomputed, whether it agrees with the proof, and how it is shown.
import { dealHands, drawTables, drawTickets, mix, Stream } from "./lots.js";
import { cardsOf } from "./reading.js";
import { seenBefore } from "./seen.js";
import { fromHex, sha256, toHex } from "./sha256.js";
import { cardFace, digests, folded, label, longTable, make, wrong } from "./show.js";

/**
 * @typedef {object} Step
 * @property {string} title
 * @property {"holds" | "fails" | "note" | "warning"} state
 * @property {string} text
 * @property {Node[]} [shown]
 */

const state = (holds) => (holds ? "holds" : "fails");
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const orWrong = (holds, shown, stated) =>
  holds ? shown : make("span", shown, " ", wrong("but the proof has ", stated));

/** The fields that go into the key: those of the whole, then those of each player. */
const KEY_FIELDS = {
  table: [[], ["id", "value"]],
  draw: [["seats"], ["id", "value", "tickets"]],
  seating: [["table_count"], ["id", "value", "route", "origin"]],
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
  const { players } = proof;
  const tickets = proof.kind === "draw";
  const row = (index) => {
    const { id, value, tickets: held } = players[index];
    return [String(id), nameOf(id), make("code", label(value)), ...(tickets ? [String(held)] : [])];
  };
  const headings = ["Id", "Player", "Random value", ...(tickets ? ["Tickets"] : [])];
  return {
    title: "The players’ values are mixed in",
    state: state(toHex(key) === proof.key.toLowerCase()),
    text: "The seed and every player’s own value make one key, and all the rest comes from that key.",
    shown: [
      digests({ "Key, worked out here": toHex(key), "Key in the proof": proof.key }),
      folded(
        `The values of ${count(players.length, "player")}`,
        longTable(headings, players.length, row),
      ),
    ],
  };
}

function* tableSteps({ players, seats, script }, key, nameOf) {
  const order = new Stream(key, "seats").shuffled(players.map((player) => player.id));
  const drawn = script.rules.first_button === "drawn";
  const button = drawn ? 1 + new Stream(key, "button").below(players.length) : 1;
  const seat = (at) => [
    String(at + 1),
    orWrong(order[at] === seats[at], nameOf(order[at]), nameOf(seats[at])),
  ];
  const starts = `The button starts on seat ${button}${drawn ? "" : ", as the rules say"}`;
  yield {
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

  const stated = script.hands.map(cardsOf);
  const counts = stated.map((cards) => cards.length);
  const hands = dealHands(key, script.rules, counts);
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
    text: `Your browser shuffled the shoes again, and dealt these ${count(hands.flat().length, "card")}. Tie-break hands count as deals too.`,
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

function* seatingSteps(proof, key, nameOf) {
  const removed = new Set(proof.removed);
  const tables = drawTables(key, proof.table_count, proof.players).map((ids, index) =>
    proof.in_person ? new Stream(fromHex(proof.seed), `seats-${index + 1}`).shuffled(ids) : ids,
  );
  const kept = (ids) => ids.filter((id) => !removed.has(id));
  const agrees = (index) => same(kept(tables[index]), proof.tables[index]);
  const firstWrong = tables.findIndex((_, index) => !agrees(index));
  const names = (ids) =>
    make("span", ...ids.slice(0, 20).flatMap((id, at) => [at ? ", " : "", nameOf(id)]));
  const row = (index) => [
    String(index + 1),
    orWrong(agrees(index), names(tables[index]), names(proof.tables[index] ?? [])),
  ];
  const heading = proof.in_person ? "Players, from seat 1" : "Players";
  yield {
    title: "The tables",
    state: state(firstWrong < 0 && tables.length === proof.tables.length),
    text: `Your browser shuffled the players again, and dealt them round ${count(tables.length, "table")}, keeping earlier table-mates apart.`,
    shown: [longTable(["Table", heading], tables.length, row, firstWrong)],
  };
  const changes = [
    ...proof.removed.map((id) => () => [nameOf(id), "Taken off their table"]),
    ...proof.added.map((one) => () => [
      label(one.name, `Player ${one.id}`),
      `Seated at table ${one.table}`,
    ]),
  ];
  if (changes.length) {
    yield {
      title: "The director corrected this seating",
      state: "warning",
      text: "These changes followed a corrected result. They were not made by lot.",
      shown: [longTable(["Player", "Change"], changes.length, (index) => changes[index]())],
    };
  }
}

const OWN_STEPS = { table: tableSteps, draw: drawSteps, seating: seatingSteps };

/** @param {string} [published] The hash that the site shows for it. @returns {Step[]} */
export function check(proof, published) {
  const [whole, each] = KEY_FIELDS[proof.kind];
  const key = mix(fromHex(proof.seed), [
    proof.kind,
    ...whole.map((name) => proof[name]),
    ...proof.players.flatMap((player) => each.map((name) => player[name])),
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
