import { rememberHashes } from "../check/seen.js";
import { refresh } from "../live/page.js";
import { drawLines } from "./lines.js";

const ROOM_FOR_LINES = 64;
const bracket = document.getElementById("bracket");
let pointedAt;

/** Light the path of the player under the pointer or the focus, or else of the one followed. */
function light() {
  const entrant = pointedAt ?? bracket.querySelector(".followed")?.dataset.entrant;
  for (const part of bracket.querySelectorAll("[data-entrant]")) {
    part.classList.toggle("lit", part.dataset.entrant === entrant);
  }
}

/** A phone shows one round, and would otherwise leave the first round's height empty under it. */
function fitToRoundsInView() {
  const scroller = document.getElementById("board-scroll");
  const middle = scroller.scrollLeft + scroller.clientWidth / 2;
  const inView = [...scroller.querySelectorAll(".round")].filter(
    (round) =>
      Math.abs(round.offsetLeft + round.clientWidth / 2 - middle) < scroller.clientWidth / 1.8,
  );
  const bottoms = inView.map(({ lastElementChild: list }) => list.offsetTop + list.offsetHeight);
  // Set on the body, where a live update does not take it off again.
  const height = `${Math.max(0, ...bottoms) + ROOM_FOR_LINES}px`;
  if (inView.length) document.body.style.setProperty("--rounds-in-view", height);
  scroller.scrollTop = 0;
  for (const link of bracket.querySelectorAll(".round-links a")) {
    const shown = inView.some((round) => link.hash === `#${round.id}`);
    link.classList.toggle("in-view", shown);
  }
}

function redraw() {
  fitToRoundsInView();
  drawLines(bracket.querySelector(".board"));
  light();
}

/** @param {Element | null} round */
function slideTo(round) {
  const scroller = document.getElementById("board-scroll");
  if (round)
    scroller.scrollLeft = round.offsetLeft - (scroller.clientWidth - round.clientWidth) / 2;
}

for (const type of ["pointerover", "focusin"]) {
  document.addEventListener(type, (event) => {
    if (event.pointerType === "touch") return;
    const entrant = event.target.closest?.("[data-berth]")?.dataset.entrant;
    if (entrant === pointedAt) return;
    pointedAt = entrant;
    light();
  });
}

// Following a player or turning a page keeps the visitor's place on the bracket.
bracket.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-in-place], .round-links a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (link.hash) return slideTo(bracket.querySelector(link.hash));
  history.pushState(null, "", link.href);
  // A paged round starts again at the followed player's table, which is then at the top.
  if (link.matches(".who") && bracket.querySelector(".round-pager")) bracket.scrollIntoView();
  refresh();
});
addEventListener("popstate", refresh);

document.querySelector("[data-copy]")?.addEventListener("click", async (event) => {
  const field = document.getElementById(event.target.dataset.copy);
  const report = document.getElementById("copied");
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    report.textContent = "Copied.";
  } catch {
    // There is no clipboard on plain http.
    report.textContent = "The code is selected: copy it with your keyboard or menu.";
  }
});

rememberHashes();
document.addEventListener("live:updated", rememberHashes);
document.addEventListener("live:updated", redraw);
bracket.addEventListener("scroll", fitToRoundsInView, { capture: true });
addEventListener("resize", redraw);
document.fonts.ready.then(redraw);
if (!location.hash) {
  const reached = [...bracket.querySelectorAll(".followed")].at(-1);
  const playing = bracket.querySelector(".round.current, .match.final.finished");
  slideTo((reached ?? playing)?.closest(".round"));
}
