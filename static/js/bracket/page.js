import { refresh } from "../live.js";
import { drawLines } from "./lines.js";
import "./schedule.js";

const bracket = document.getElementById("bracket");
let pointedAt;

/** Light the path of the player under the pointer or the focus, or else of the one followed. */
function light() {
  const entrant = pointedAt ?? bracket.querySelector(".followed")?.dataset.entrant;
  for (const part of bracket.querySelectorAll("[data-entrant]")) {
    part.classList.toggle("lit", part.dataset.entrant === entrant);
  }
}

function redraw() {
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

document.addEventListener("live:updated", redraw);
new ResizeObserver(redraw).observe(bracket);
if (!location.hash) {
  const reached = [...bracket.querySelectorAll(".followed")].at(-1);
  const playing = bracket.querySelector(".round.current, .match.final.finished");
  slideTo((reached ?? playing)?.closest(".round"));
}
