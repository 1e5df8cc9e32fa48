// The pieces that a check's report is made of. Whatever a proof holds is only ever set as text.
const ROWS_AT_ONCE = 50;
const SUITS = { S: ["♠", "spades"], H: ["♥", "hearts"], D: ["♦", "diamonds"], C: ["♣", "clubs"] };
const RANKS = { A: "ace", T: "10", J: "jack", Q: "queen", K: "king" };

/** @param {string} tag Such as "p.muted.small". @param {(Node | string)[]} children */
export function make(tag, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  element.append(...children);
  return element;
}

/** A name or title from the file. Nothing is checked against it, and it may be missing. */
export const label = (text, otherwise = "") =>
  make("bdi.name", typeof text === "string" && text ? text.slice(0, 600) : otherwise);

export const wrong = (...children) => make("strong.wrong", ...children);

export const state = (holds) => (holds ? "holds" : "fails");
export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
export const count = (number, noun) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
export const orWrong = (holds, shown, stated) =>
  holds ? shown : make("span", shown, " ", wrong("but the proof has ", stated));

/** @param {string} card */
export function cardFace(card) {
  const [symbol, suit] = SUITS[card[1]] ?? [];
  const text = suit ? card[0].replace("T", "10") + symbol : card;
  const face = make(`span.face.${suit ?? "knockout"}`, text);
  face.setAttribute("role", "img");
  face.setAttribute(
    "aria-label",
    suit ? `${RANKS[card[0]] ?? card[0]} of ${suit}` : "Knockout Card",
  );
  return face;
}

/** @param {Record<string, string>} values */
export function digests(values) {
  const rows = Object.entries(values).map(([name, hex]) =>
    make("div", make("dt", name), make("dd", make("code", hex))),
  );
  return make("dl.digests", ...rows);
}

/**
 * A table that is built a part at a time, starting with the part that holds row `from`.
 * @param {string[]} headings @param {number} count @param {(index: number) => (Node | string)[]} row
 */
export function longTable(headings, count, row, from = 0) {
  const body = make("tbody");
  const [earlier, later] = ["Earlier rows", "Later rows"].map((text) =>
    make("button.button.small", text),
  );
  const range = make("span.muted.small");
  let first = Math.max(0, from) - (Math.max(0, from) % ROWS_AT_ONCE);
  const turn = (pages) => {
    const next = first + pages * ROWS_AT_ONCE;
    if (next >= 0 && next < count) first = next;
    const length = Math.min(ROWS_AT_ONCE, count - first);
    const cells = (_, index) => row(first + index).map((cell) => make("td", cell));
    body.replaceChildren(...Array.from({ length }, cells).map((own) => make("tr", ...own)));
    range.textContent = `${first + 1}–${first + length} of ${count}`;
  };
  earlier.onclick = () => turn(-1);
  later.onclick = () => turn(1);
  turn(0);
  const head = make("thead", make("tr", ...headings.map((heading) => make("th", heading))));
  const pager = count > ROWS_AT_ONCE ? make("p.row.spread", earlier, range, later) : "";
  return make("div", make("table.data", head, body), pager);
}

export const folded = (summary, content) => make("details", make("summary", summary), content);
