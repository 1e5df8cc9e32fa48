// The algorithm of docs/fairness.md. It takes nothing from the server but the proof.
import { hmac } from "./sha256.js";

const encoder = new TextEncoder();
const DECK = [..."SHDC"].flatMap((suit) => [..."A23456789TJQK"].map((rank) => rank + suit));

/** @param {Uint8Array} seed @param {(string | number)[]} fields */
export function mix(seed, fields) {
  const framed = fields.map((field) => `${encoder.encode(String(field)).length}:${field},`);
  return hmac(seed, encoder.encode(framed.join("")));
}

export class Stream {
  #words = [];
  #block = 0;

  /** @param {Uint8Array} key @param {string} label */
  constructor(key, label) {
    this.key = key;
    this.label = label;
  }

  #word() {
    if (!this.#words.length) {
      const block = hmac(this.key, encoder.encode(`${this.label}/${this.#block++}`));
      const view = new DataView(block.buffer);
      for (let at = 0; at < 32; at += 4) this.#words.push(view.getUint32(at));
    }
    return this.#words.shift();
  }

  /** @param {number} bound */
  below(bound) {
    const limit = 2 ** 32 - (2 ** 32 % bound);
    let word = this.#word();
    while (word >= limit) word = this.#word();
    return word % bound;
  }

  /** @template T @param {Iterable<T>} items @returns {T[]} */
  shuffled(items) {
    const order = [...items];
    for (let position = 0; position < order.length - 1; position++) {
      const other = position + this.below(order.length - position);
      [order[position], order[other]] = [order[other], order[position]];
    }
    return order;
  }
}

/**
 * @param {number[]} counts How many cards each hand took.
 * @param {string[]} given Those that come from another table, before any of this one's own.
 * @returns {string[][]}
 */
export function dealHands(key, rules, counts, given = []) {
  const fresh = Array.from({ length: rules.decks }, () => DECK).flat();
  const cut = fresh.length - Math.min(rules.cut_card, fresh.length / 2);
  const places = new Stream(key, "knockout");
  const shown = given.filter((card) => card === "KO").length;
  const [room, toCome] = [Math.max(0, cut - given.length + shown), rules.knockout_cards - shown];
  const knockouts = Array.from({ length: toCome }, () => places.below(room + 1));
  knockouts.sort((a, b) => a - b);
  let [shoe, number, position, dealt] = [[], 0, 0, 0];
  const nextShoe = () => {
    shoe = new Stream(key, `shoe-${++number}`).shuffled(fresh);
    position = 0;
  };
  const waiting = given.toReversed();
  const draw = () => {
    if (waiting.length) return waiting.pop();
    if (knockouts[0] === dealt) {
      knockouts.shift();
      return "KO";
    }
    if (position === shoe.length) nextShoe();
    dealt++;
    return shoe[position++];
  };
  nextShoe();
  return counts.map((count) => {
    if (position > (rules.shuffle === "every_hand" ? 0 : cut)) nextShoe();
    return Array.from({ length: count }, draw);
  });
}

/** @returns {{ticket: number, id: number}[]} */
export function drawTickets(key, seats, holders) {
  const owners = holders.flatMap((holder) => Array(holder.tickets).fill(holder.id));
  const winners = new Map();
  for (const index of new Stream(key, "tickets").shuffled(owners.keys())) {
    if (winners.size === seats) break;
    const id = owners[index];
    if (!winners.has(id)) winners.set(id, { ticket: index + 1, id });
  }
  return [...winners.values()];
}

/** @returns {number[][]} Each table's players, in order of id. */
export function drawTables(key, count, arrivals) {
  const order = new Stream(key, "tables").shuffled(arrivals);
  const firstSeen = new Map();
  for (const { origin } of order) if (!firstSeen.has(origin)) firstSeen.set(origin, firstSeen.size);
  order.sort((a, b) => a.route - b.route || firstSeen.get(a.origin) - firstSeen.get(b.origin));
  partTableMates(order, count);
  const tables = Array.from({ length: count }, () => []);
  for (const [index, { id }] of order.entries()) tables[index % count].push(id);
  return tables.map((table) => table.sort((a, b) => a - b));
}

function partTableMates(order, count) {
  const seated = (table, origin) => {
    let mates = 0;
    for (let at = table; at < order.length; at += count) mates += order[at].origin === origin;
    return mates;
  };
  let routeStart = 0;
  for (let here = 0; here < order.length; here++) {
    const [mover, home] = [order[here], here % count];
    if (mover.route !== order[routeStart].route) routeStart = here;
    if (!mover.origin || seated(home, mover.origin) === 1) continue;
    for (let there = routeStart; order[there]?.route === mover.route; there++) {
      const [other, away] = [order[there], there % count];
      if (away === home || other.origin === mover.origin) continue;
      const pairsNow = seated(home, mover.origin) + seated(away, other.origin) - 2;
      if (seated(away, mover.origin) + seated(home, other.origin) < pairsNow) {
        [order[here], order[there]] = [other, mover];
        break;
      }
    }
  }
}

/** @returns {{id: number, rank: number}[]} The best first. */
export const drawOrder = (seed, label, candidates) =>
  new Stream(seed, label).shuffled(candidates).sort((a, b) => a.rank - b.rank);

/** A session's seats, drawn one at a time. */
export class Hat {
  /** @type {Map<number, {table: number, seat: number, apart: number}>} By player id. */
  held = new Map();
  #steps = 0;

  /** @param {Uint8Array} seed @param {number} tableSize */
  constructor(seed, tableSize) {
    this.seed = seed;
    this.tableSize = tableSize;
  }

  /** @returns The card that is drawn or put back; or nothing, if the step is impossible. */
  take(step) {
    this.#steps++;
    const own = this.held.get(step.id);
    if (!step.tables) {
      this.held.delete(step.id);
      return own;
    }
    const cards = own ? [] : this.#cardsFor(step);
    if (!cards.length) return undefined;
    const key = mix(this.seed, ["card", this.#steps, step.value]);
    const card = { ...cards[new Stream(key, "card").below(cards.length)], apart: step.apart };
    this.held.set(step.id, card);
    return card;
  }

  #cardsFor({ tables, apart, fixed_seat }) {
    const taken = Array.from({ length: tables }, () => []);
    const mates = new Set();
    for (const card of this.held.values()) {
      taken[card.table - 1]?.push(card.seat);
      if (apart && card.apart === apart) mates.add(card.table);
    }
    const fewest = taken.reduce((least, seats) => Math.min(least, seats.length), Infinity);
    const free = [];
    for (const [index, seats] of taken.entries()) {
      if (seats.length > fewest) continue;
      for (let seat = 1; seat <= this.tableSize; seat++) {
        if (!seats.includes(seat)) free.push({ table: index + 1, seat });
      }
    }
    const narrowed = (cards, wish) => (cards.some(wish) ? cards.filter(wish) : cards);
    const fitting = narrowed(free, (card) => card.seat === fixed_seat);
    return narrowed(fitting, (card) => !mates.has(card.table));
  }
}
