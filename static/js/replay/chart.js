// A figure over the hands, such as stacks or chances, as one line for each seat.

const [WIDTH, HEIGHT] = [280, 150];
const PLOT = { left: 34, right: WIDTH - 8, top: 8, bottom: HEIGHT - 16 };
// Marks differ in shape as well as colour.
const SHAPES = {
  inaccuracy: "M0-3.5A3.5 3.5 0 1 1 0 3.5A3.5 3.5 0 1 1 0-3.5",
  mistake: "M0-5L5 0L0 5L-5 0Z",
  blunder: "M0 6L-6-4.5H6Z",
};

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** The round interval (1, 2 or 5 times a power of ten) that cuts a span into five or fewer. */
function interval(span) {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, span / 5)));
  return [1, 2, 5, 10].find((factor) => span / (factor * power) <= 5) * power;
}

/** @param {number} seat A sample of that seat's line. */
export function swatch(seat) {
  const attributes = {
    class: "swatch",
    viewBox: "0 0 22 8",
    "data-line": seat,
    "aria-hidden": true,
  };
  return svg("svg", attributes, svg("path", { d: "M1 4H21" }));
}

const shape = (grade, more) => svg("path", { d: SHAPES[grade], "data-grade": grade, ...more });

/** @param {string} grade A sample of that grade's mark. */
export const gradeSign = (grade) =>
  svg("svg", { class: "grade-sign", viewBox: "-7 -7 14 14", "aria-hidden": true }, shape(grade));

/** @typedef {{number: number | null, frame: number, values: (number | null)[]}} Point */

export class Chart {
  #cursor = svg("line", { class: "cursor", y1: PLOT.top, y2: PLOT.bottom });

  /**
   * @param {Point[]} points
   * @param {object} look
   * @param {string} look.label
   * @param {(value: number) => string} look.format
   * @param {(frame: number) => void} look.onPick
   * @param {number} [look.focus] The seat whose line stands out.
   * @param {{point: number, grade: string}[]} [look.marks] On that line, before their points.
   */
  constructor(points, { label, format, onPick, focus, marks = [] }) {
    this.points = points;
    const most = Math.max(1, ...points.flatMap(({ values }) => values));
    this.step = interval(most);
    this.top = Math.ceil(most / this.step) * this.step;
    const lines = points[0].values.map((_, index) => this.#line(index));
    lines[focus - 1]?.setAttribute("data-focus", "");
    this.element = svg(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
      ...this.#axes(format),
      this.#cursor,
      ...lines.toSorted((a, b) => a.hasAttribute("data-focus") - b.hasAttribute("data-focus")),
      ...marks.map((mark) => this.#mark(mark, focus)),
    );
    this.element.addEventListener("click", ({ clientX }) => {
      const { left, width } = this.element.getBoundingClientRect();
      const distance = (index) => Math.abs(this.#x(index) - ((clientX - left) / width) * WIDTH);
      const [nearest] = [...points.keys()].sort((a, b) => distance(a) - distance(b));
      onPick(points[nearest].frame);
    });
  }

  /** Mark the last hand that is settled by this frame, and give its index. @param {number} frame */
  pointAt(frame) {
    const settled = this.points.findLastIndex((point) => point.frame <= frame);
    const index = Math.max(0, settled);
    this.#cursor.setAttribute("x1", this.#x(index));
    this.#cursor.setAttribute("x2", this.#x(index));
    return index;
  }

  #x(index) {
    return PLOT.left + (index * (PLOT.right - PLOT.left)) / Math.max(1, this.points.length - 1);
  }

  #y(value) {
    return PLOT.bottom - (value * (PLOT.bottom - PLOT.top)) / this.top;
  }

  *#axes(format) {
    for (let value = 0; value <= this.top; value += this.step) {
      const y = this.#y(value);
      yield svg("line", { class: "rule", x1: PLOT.left, x2: PLOT.right, y1: y, y2: y });
      yield svg("text", { x: PLOT.left - 4, y: y + 3, "text-anchor": "end" }, format(value));
    }
    const every = interval((this.points.length - 1) / 2);
    for (const [index, { number }] of this.points.entries()) {
      if (number === null || number % every) continue;
      yield svg("text", { x: this.#x(index), y: HEIGHT - 3, "text-anchor": "middle" }, number);
    }
  }

  #line(seatIndex) {
    const values = this.points
      .map(({ values }) => values[seatIndex])
      .filter((value) => value !== null);
    const spots = values.map((value, index) => [this.#x(index), this.#y(value)]);
    const [cx, cy] = spots.at(-1);
    const path = svg("path", { d: `M${spots.join("L")}` });
    return svg("g", { "data-line": seatIndex + 1 }, path, svg("circle", { cx, cy, r: 2.75 }));
  }

  #mark({ point, grade }, seat) {
    const [from, to] = [point - 1, point].map((at) => this.points[at].values[seat - 1]);
    const spot = [this.#x(point - 0.5), this.#y((from + to) / 2)];
    return shape(grade, { transform: `translate(${spot})` });
  }
}
