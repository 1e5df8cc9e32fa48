// Draws a line from each seat to the seat that its player took in a later round.
const SVG = "http://www.w3.org/2000/svg";
const STUB = 14; // The length of a line whose other end is on another page.
const LANE_MARGIN = 8;
const LANE_SPACING = 7;

/** @typedef {{left: number, right: number, top: number, bottom: number, middle: number}} Box */

/** @param {Element} element @param {DOMRect} origin @returns {Box} */
function boxOf(element, origin) {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return {
    left: left - origin.left,
    right: right - origin.left,
    top: top - origin.top,
    bottom: bottom - origin.top,
    middle: (top + bottom) / 2 - origin.top,
  };
}

function curve(x1, y1, x2, y2) {
  const half = (x1 + x2) / 2;
  return `C${half} ${y1} ${half} ${y2} ${x2} ${y2}`;
}

/** Give each line that skips this round a lane between its tables, so that none runs behind one. */
function findLanes(round, lines, origin) {
  const list = boxOf(round.querySelector(".matches"), origin);
  const tables = [...round.querySelectorAll(".match")].map((table) => boxOf(table, origin));
  const tops = [list.top, ...tables.map((table) => table.bottom)];
  const bottoms = [...tables.map((table) => table.top), list.bottom + 8 * LANE_SPACING];
  const gaps = tops.map((top, index) => ({ middle: (top + bottoms[index]) / 2, lines: [] }));
  const height = (line) => (line.start.middle + line.end.middle) / 2;
  for (const line of lines.sort((a, b) => height(a) - height(b))) {
    const distance = (gap) => Math.abs(gap.middle - height(line));
    gaps.reduce((best, gap) => (distance(gap) < distance(best) ? gap : best)).lines.push(line);
  }
  for (const [index, gap] of gaps.entries()) {
    const room = bottoms[index] - tops[index] - 2 * LANE_MARGIN;
    const spacing = Math.min(LANE_SPACING, room / gap.lines.length);
    for (const [lane, line] of gap.lines.entries()) {
      const y = gap.middle + (lane - (gap.lines.length - 1) / 2) * spacing;
      // Below the last table there is room to sweep up across the whole column.
      line.lane = { left: list.left, right: list.right, y, open: index === tables.length };
    }
  }
}

function outline({ start, end, lane }) {
  if (!start) return `M${end.left - STUB} ${end.middle}H${end.left}`;
  const from = `M${start.right} ${start.middle}`;
  if (!lane) return from + curve(start.right, start.middle, end.left, end.middle);
  const reached = lane.open && start.middle > lane.y ? lane.right : lane.left;
  const across = `${curve(start.right, start.middle, reached, lane.y)}H${lane.right}`;
  return from + across + curve(lane.right, lane.y, end.left, end.middle);
}

function kindOf(seat) {
  if (["drawn", "best"].includes(seat.dataset.mark)) return "drawn";
  return seat.dataset.mark || seat.closest(".wildcard-games") ? "wildcard" : "direct";
}

/** @param {HTMLElement} board */
export function drawLines(board) {
  const origin = board.getBoundingClientRect();
  const seats = [...board.querySelectorAll("[data-berth]")];
  const byBerth = new Map(seats.map((seat) => [seat.dataset.berth, seat]));
  const lines = seats
    .filter((seat) => seat.dataset.from)
    .map((seat) => {
      const earlier = byBerth.get(seat.dataset.from);
      const before = seat.closest(".round").previousElementSibling;
      return {
        seat,
        start: earlier && boxOf(earlier, origin),
        end: boxOf(seat, origin),
        skips: earlier && !before.contains(earlier) ? before : null,
      };
    });
  for (const round of board.querySelectorAll(".wildcard-games")) {
    const skipping = lines.filter((line) => line.skips === round);
    findLanes(round, skipping, origin);
  }
  const paths = lines.map((line) => {
    const path = document.createElementNS(SVG, "path");
    path.setAttribute("d", outline(line));
    path.classList.add(kindOf(line.seat));
    path.dataset.entrant = line.seat.dataset.entrant;
    return path;
  });
  board.querySelector(".lines").replaceChildren(...paths);
}
