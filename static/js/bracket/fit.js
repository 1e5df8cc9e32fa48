// Makes the big screen's tables and scores as large as the screen allows, with names in full.
const GAP_EM = 0.8; // as in big-screen.css
const MOST_COLUMNS = 4;
const SCALES = { least: 0.5, most: 2.2 };
const SCORE_SCALES = { least: 0.6, step: 0.05, perEmOfWidth: 1 / 21 };

function fitTables() {
  const list = document.querySelector(".matches");
  if (!list) return;
  // On the body, because a live update resets the attributes of whatever it patches.
  const { classList, style } = document.body;
  classList.add("measuring");
  const cards = [...list.children].map((card) => card.getBoundingClientRect());
  const gap = GAP_EM * Number.parseFloat(getComputedStyle(list).fontSize);
  const room = list.getBoundingClientRect();
  classList.remove("measuring");

  // Borders and letter widths do not scale exactly, so each card gets a little to spare.
  const width = Math.max(...cards.map((card) => card.width)) * 1.03 + gap;
  const height = Math.max(...cards.map((card) => card.height)) * 1.02 + gap;
  let best = { scale: 0, columns: 1 };
  for (let columns = 1; columns <= Math.min(MOST_COLUMNS, cards.length); columns++) {
    const rows = Math.ceil(cards.length / columns);
    const scale = Math.min(
      room.width / (columns * width - gap),
      room.height / (rows * height - gap),
    );
    if (scale > best.scale) best = { scale, columns };
  }
  style.setProperty("--columns", best.columns);
  style.setProperty("--scale", Math.min(SCALES.most, Math.max(SCALES.least, best.scale)));
}

/** Long names wrap, so the height is not in proportion to the size, and each size is tried. */
function fitScores() {
  const room = document.getElementById("screen-scores");
  if (!room) return;
  const { least, step, perEmOfWidth } = SCORE_SCALES;
  const widthInEm = room.clientWidth / Number.parseFloat(getComputedStyle(room).fontSize);
  for (let scale = widthInEm * perEmOfWidth; scale >= least; scale -= step) {
    document.body.style.setProperty("--score-scale", scale);
    if (room.scrollHeight <= room.clientHeight) return;
  }
}

function fit() {
  fitTables();
  fitScores();
}

fit();
addEventListener("resize", fit);
document.addEventListener("live:updated", fit);
