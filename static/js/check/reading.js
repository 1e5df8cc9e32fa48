// Makes sure that a file is a proof, and small enough to check, before any work is done on it.
import { CAUSES } from "./seatings.js";

export const MOST_BYTES = 64 * 2 ** 20;
const MOST_PLAYERS = 100_000;
const MOST_SEATS = 8;
const MOST_CARDS = 200_000;
const MOST_TICKETS = 2_000_000;
const MOST_SEATS_LOOKED_AT = 20_000_000;
const MOST_GROUP_STEPS = 20_000_000;
const APART = 10 ** 12; // A higher origin is a keep-apart group, which may outnumber a table.

export class ProofError extends Error {}

function need(condition, place, cause) {
  if (!condition) throw new ProofError(`${place}: ${cause}`);
}

// Each of these is a function of a value and its place in the file.
const whole =
  (least = 0, most = Number.MAX_SAFE_INTEGER) =>
  (value, place) => {
    const fits = Number.isInteger(value) && value >= least && value <= most;
    need(fits, place, `must be a whole number from ${least} to ${most}`);
  };
const text = (most) => (value, place) => {
  const fits = typeof value === "string" && value.length <= 2 * most && [...value].length <= most;
  need(fits && !/\p{Surrogate}/u.test(value), place, `must be text of at most ${most} characters`);
};
const digest = (value, place) =>
  need(typeof value === "string" && /^[\da-f]{64}$/i.test(value), place, "must be 64 hex digits");
const oneOf =
  (...choices) =>
  (value, place) =>
    need(choices.includes(value), place, `must be ${choices.join(" or ")}`);
const list =
  (check, most = MOST_PLAYERS) =>
  (value, place) => {
    const fits = Array.isArray(value) && value.length <= most;
    need(fits, place, `must be a list of at most ${most} items`);
    for (const [index, item] of value.entries()) check(item, `${place}[${index}]`);
  };
const object = (fields) => (value, place) => {
  need(value?.constructor === Object, place || "proof", "must be a JSON object");
  for (const name in fields) fields[name](value[name], place ? `${place}.${name}` : name);
};
const optional = (check) => (value, place) => value === undefined || check(value, place);
const players = (more, most) => list(object({ id: whole(), value: text(256), ...more }), most);

const cause = oneOf(...Object.keys(CAUSES));
const MOVES = {
  removed: list(whole()),
  added: list(
    object({ id: whole(), table: whole(), why: optional(cause), replaces: optional(whole()) }),
  ),
  departed: optional(list(object({ id: whole(), why: cause }))),
};

const SHAPES = {
  table: {
    players: players({}, MOST_SEATS),
    seats: list(whole(), MOST_SEATS),
    given_cards: optional(whole()),
    script: object({
      button: whole(),
      extra_power_chips: optional(list(whole(), MOST_SEATS)),
      rules: object({
        decks: whole(1, 8),
        cut_card: whole(1, 208),
        knockout_cards: whole(0, MOST_SEATS),
        shuffle: oneOf("cut_card", "every_hand"),
        first_button: oneOf("drawn", "first_seat"),
      }),
      hands: list(object({ cards: text(3_000) }), 5_000),
    }),
  },
  draw: {
    seats: whole(1, MOST_PLAYERS),
    players: players({ tickets: whole() }),
    winners: list(object({ ticket: whole(), id: whole() })),
  },
  seating: {
    table_count: whole(1, MOST_PLAYERS),
    in_person: oneOf(true, false),
    players: players({ route: whole(0, 2), origin: whole() }),
    tables: list(list(whole())),
    ...MOVES,
  },
  cards: {
    table_size: whole(1, MOST_SEATS),
    players: list(object({ id: whole() })),
    steps: list(
      object({
        id: whole(),
        tables: whole(0, MOST_PLAYERS),
        value: text(256),
        apart: whole(),
        fixed_seat: whole(),
        table: whole(),
        seat: whole(),
      }),
    ),
    tables: list(list(object({ seat: whole(), id: whole() }), MOST_SEATS)),
    ...MOVES,
  },
  lot: {
    label: text(256),
    seats: whole(),
    players: list(object({ id: whole(), rank: whole() })),
    order: list(whole()),
    chosen: list(whole()),
  },
};

export const cardsOf = (hand) => hand.cards.match(/\S+/g) ?? [];
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

const TOTALS = {
  table({ players, script, given_cards = 0 }) {
    need(players.length, "players", "must list somebody");
    const cards = sum(script.hands.map((hand) => cardsOf(hand).length));
    need(cards <= MOST_CARDS, "script.hands", `may hold ${MOST_CARDS} cards`);
    whole(0, cards)(given_cards, "given_cards");
  },
  draw({ players }) {
    const tickets = sum(players.map((one) => one.tickets));
    need(tickets <= MOST_TICKETS, "players", `may hold ${MOST_TICKETS} tickets`);
  },
  seating({ players, table_count }) {
    const room = table_count * MOST_SEATS;
    need(players.length <= room, "players", `are more than ${MOST_SEATS} to a table`);
    const mates = new Map();
    for (const { origin } of players.filter((one) => one.origin)) {
      mates.set(origin, (mates.get(origin) ?? 0) + 1);
      const fits = origin > APART || mates.get(origin) <= MOST_SEATS;
      need(fits, "players", `at most ${MOST_SEATS} can have one origin`);
    }
    const crowded = sum([...mates.values()].filter((size) => size > MOST_SEATS));
    need(
      crowded * players.length <= MOST_GROUP_STEPS,
      "players",
      "too many are in large keep-apart groups",
    );
  },
  cards({ steps, table_size }) {
    const tables = steps.reduce((most, step) => Math.max(most, step.tables), 0);
    const fits = steps.length * tables * table_size <= MOST_SEATS_LOOKED_AT;
    need(fits, "steps", `times the seats in the hat may be ${MOST_SEATS_LOOKED_AT}`);
  },
};

/** @param {string} json @throws {ProofError} */
export function readProof(json) {
  let proof;
  try {
    proof = JSON.parse(json);
  } catch {
    throw new ProofError("it is not JSON");
  }
  const header = { kind: oneOf(...Object.keys(SHAPES)), version: oneOf(1) };
  object({ ...header, commitment: digest, seed: digest, key: digest })(proof, "");
  object(SHAPES[proof.kind])(proof, "");
  const rising = proof.players.every((one, at) => !at || proof.players[at - 1].id < one.id);
  need(rising, "players", "must be in rising order of id, with no id twice");
  TOTALS[proof.kind]?.(proof);
  return proof;
}
