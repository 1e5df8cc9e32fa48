// The steps that check who sits where: by one lot for a whole session, or by a card for each buyer.
import { drawTables, Hat, Stream } from "./lots.js";
import { fromHex } from "./sha256.js";
import { count, label, longTable, make, orWrong, same, state, wrong } from "./show.js";

/** Why a seat is not the lot's. A change without a cause followed a corrected result. */
export const CAUSES = {
  director: "Moved by the director",
  late: "Took an empty seat",
  access: "Changed places for a fixed seat",
  choice: "Chose their seat",
  substitute: "Took over the seat of",
  replaced: "Gave their seat to a substitute",
  left: "Gave up their seat",
};

/** What the room calls the session's table with that number. */
const tableName = (proof, number) => label(proof.table_names?.[number - 1], String(number));
const place = (proof, table, seat) =>
  make("span", "table ", tableName(proof, table), Number.isInteger(seat) ? `, seat ${seat}` : "");
const joined = (nodes) => make("span", ...nodes.flatMap((one, at) => [at ? ", " : "", one]));

export function* seatingSteps(proof, key, nameOf) {
  const removed = new Set(proof.removed);
  const tables = drawTables(key, proof.table_count, proof.players).map((ids, index) =>
    proof.in_person ? new Stream(fromHex(proof.seed), `seats-${index + 1}`).shuffled(ids) : ids,
  );
  const kept = (ids) => ids.filter((id) => !removed.has(id));
  const agrees = (index) => same(kept(tables[index]), proof.tables[index]);
  const firstWrong = tables.findIndex((_, index) => !agrees(index));
  const names = (ids) => joined(ids.slice(0, 20).map(nameOf));
  const row = (index) => [
    tableName(proof, index + 1),
    orWrong(agrees(index), names(tables[index]), names(proof.tables[index] ?? [])),
  ];
  const heading = proof.in_person ? "Players, from seat 1" : "Players";
  yield {
    title: "The tables",
    state: state(firstWrong < 0 && tables.length === proof.tables.length),
    text: `Your browser shuffled the players again, and dealt them round ${count(tables.length, "table")}, keeping earlier table-mates apart.`,
    shown: [longTable(["Table", heading], tables.length, row, firstWrong)],
  };
  yield* moveSteps(proof, nameOf);
}

export function* cardSteps(proof, _key, nameOf) {
  const { steps } = proof;
  const hat = new Hat(fromHex(proof.seed), proof.table_size);
  const cards = steps.map((step) => hat.take(step));
  const agrees = (at) => cards[at]?.table === steps[at].table && cards[at].seat === steps[at].seat;
  const firstWrong = steps.findIndex((_, at) => !agrees(at));
  const row = (at) => {
    const { id, tables, table, seat, apart, fixed_seat } = steps[at];
    const wishes = [apart && `keep-apart group ${apart}`, fixed_seat && `fixed seat ${fixed_seat}`];
    const asked = wishes.filter(Boolean).join(", ");
    const card = cards[at] ? place(proof, cards[at].table, cards[at].seat) : "no card";
    const done = make("span", tables ? "Drew " : "Put back ", card);
    const told = make("span", orWrong(agrees(at), done, place(proof, table, seat)));
    if (asked) told.append(" ", make("span.muted", `(${asked})`));
    return [String(at + 1), nameOf(id), told];
  };
  yield {
    title: "Every seat card",
    state: state(firstWrong < 0),
    text: "Each buyer drew a free seat at one of the emptiest tables. Your browser drew them all again, in the same order.",
    shown: [longTable(["Step", "Player", "Card"], steps.length, row, firstWrong)],
  };
  yield heldCardsStep(proof, hat, nameOf);
  yield* moveSteps(proof, nameOf);
}

function heldCardsStep(proof, hat, nameOf) {
  const removed = new Set(proof.removed);
  const tables = proof.tables.map(() => []);
  let unlisted = 0;
  for (const [id, { table, seat }] of hat.held) {
    if (table > tables.length) unlisted = table;
    else tables[table - 1].push({ seat, id });
  }
  for (const table of tables) table.sort((a, b) => a.seat - b.seat);
  const pairs = (seats) => seats.map(({ seat, id }) => [seat, id]);
  const agrees = (at) =>
    same(pairs(tables[at].filter(({ id }) => !removed.has(id))), pairs(proof.tables[at]));
  const firstWrong = tables.findIndex((_, at) => !agrees(at));
  const names = (seats) =>
    seats.length
      ? joined(seats.map(({ seat, id }) => make("span", nameOf(id), ` (${seat})`)))
      : "nobody";
  const row = (at) => [
    tableName(proof, at + 1),
    orWrong(agrees(at), names(tables[at]), names(proof.tables[at])),
  ];
  return {
    title: "The tables",
    state: state(firstWrong < 0 && !unlisted),
    text: "The cards that were still held as the session was seated give its tables.",
    shown: [
      longTable(["Table", "Players (seat)"], tables.length, row, firstWrong),
      unlisted ? make("p", wrong(`The proof leaves out table ${unlisted}.`)) : "",
    ],
  };
}

function* moveSteps(proof, nameOf) {
  const added = proof.added.filter((one) => one.why);
  const moves = [...added, ...(proof.departed ?? [])];
  const explained = new Set(moves.map((one) => one.id));
  const who = (one) => (one.name ? label(one.name, `Player ${one.id}`) : nameOf(one.id));
  const corrections = [
    ...proof.removed
      .filter((id) => !explained.has(id))
      .map((id) => () => [nameOf(id), "Taken off their table"]),
    ...proof.added
      .filter((one) => !one.why)
      .map((one) => () => [who(one), make("span", "Seated at ", place(proof, one.table))]),
  ];
  if (corrections.length) {
    yield {
      title: "The director corrected this seating",
      state: "warning",
      text: "These changes followed a corrected result. They were not made by lot.",
      shown: [longTable(["Player", "Change"], corrections.length, (at) => corrections[at]())],
    };
  }
  const row = (at) => {
    const one = moves[at];
    const cause = make("span", CAUSES[one.why]);
    if (one.why === "substitute") cause.append(" ", nameOf(one.replaces));
    const now = at < added.length ? place(proof, one.table, one.seat) : "no seat in this session";
    return [who(one), cause, now];
  };
  if (moves.length) {
    yield {
      title: "Some seats were not given by lot",
      state: "warning",
      text: "These changes came after the lot. The proof lists them, but cannot check them.",
      shown: [make("div.by-name", longTable(["Player", "Cause", "Now"], moves.length, row))],
    };
  }
}
