// Numbers flicker on the ticket that comes up next. They are for show, and decide nothing.
const FLICKER_MS = 110;
const still = matchMedia("(prefers-reduced-motion: reduce)");

setInterval(() => {
  const blank = document.querySelector(".slot.spinning .slot-blank");
  if (!blank || still.matches) return;
  const tickets = Number(blank.closest(".slots").dataset.tickets);
  blank.textContent = tickets ? String(1 + Math.floor(Math.random() * tickets)) : "?";
}, FLICKER_MS);
