// The stacks over the hands, as one line for each seat.
import { short } from "../table/words.js";

const [WIDTH, HEIGHT] = [280, 150];
const PLOT = { left: 32, right: WIDTH - 8, top: 8, bottom: HEIGHT - 16 };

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

export class Chart {
  #cursor = svg("line", { class: "cursor", y1: PLOT.top, y2: PLOT.bottom });

  /**
   * @param {{number: number, frame: number, chips: (number | null)[]}[]} points
   * @param {(frame: number) => void} onPick
   */
  constructor(points, onPick) {
    this.points = points;
    const most = Math.max(...points.flatMap(({ chips }) => chips));
    this.step = interval(most);
    this.top = Math.ceil(most / this.step) * this.step;
    const label = "Chart of each stack after each hand. The table below gives the figures.";
    this.element = svg(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
      ...this.#axes(),
      this.#cursor,
      ...points[0].chips.map((_, index) => this.#line(index)),
    );
    this.element.addEventListener("click", ({ clientX }) => {
      const { left, width } = this.element.getBoundingClientRect();
      const distance = (index) => Math.abs(this.#x(index) - ((clientX - left) / width) * WIDTH);
      const [nearest] = [...points.keys()].sort((a, b) => distance(a) - distance(b));
      onPick(points[nearest].frame);
    });
  }

  /** Mark the last hand that is settled by this frame. @param {number} frame */
  pointAt(frame) {
    const x = this.#x(this.points.findLastIndex((point) => point.frame <= frame));
    this.#cursor.setAttribute("x1", x);
    this.#cursor.setAttribute("x2", x);
  }

  #x(index) {
    return PLOT.left + (index * (PLOT.right - PLOT.left)) / Math.max(1, this.points.length - 1);
  }

  #y(chips) {
    return PLOT.bottom - (chips * (PLOT.bottom - PLOT.top)) / this.top;
  }

  *#axes() {
    for (let chips = 0; chips <= this.top; chips += this.step) {
      const y = this.#y(chips);
      yield svg("line", { class: "rule", x1: PLOT.left, x2: PLOT.right, y1: y, y2: y });
      yield svg("text", { x: PLOT.left - 4, y: y + 3, "text-anchor": "end" }, short(chips));
    }
    const every = interval((this.points.length - 1) / 2);
    for (const [index, { number }] of this.points.entries()) {
      if (number % every) continue;
      yield svg("text", { x: this.#x(index), y: HEIGHT - 3, "text-anchor": "middle" }, number);
    }
  }

  #line(seatIndex) {
    const stacks = this.points
      .map(({ chips }) => chips[seatIndex])
      .filter((chips) => chips !== null);
    const spots = stacks.map((chips, index) => [this.#x(index), this.#y(chips)]);
    const [cx, cy] = spots.at(-1);
    const path = svg("path", { d: `M${spots.join("L")}` });
    return svg("g", { "data-line": seatIndex + 1 }, path, svg("circle", { cx, cy, r: 2.75 }));
  }
}
