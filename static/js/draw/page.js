import { rememberHashes } from "../check/seen.js";
import { refresh } from "../live/page.js";
import "./spinning.js";

const LEAST_MS_A_TICKET = 400;
const draw = document.getElementById("draw");

async function replay() {
  const slots = [...draw.querySelectorAll(".slot.won")];
  const seconds = Number(draw.querySelector(".slots").dataset.seconds);
  // Kept from live updates, which would put the result back.
  draw.toggleAttribute("data-keep", true);
  draw.classList.add("replaying");
  for (const slot of slots) {
    slot.classList.remove("won");
    slot.querySelector(".slot-blank").textContent = "?";
  }
  for (const slot of slots) {
    slot.classList.add("spinning");
    await new Promise((done) => setTimeout(done, Math.max(LEAST_MS_A_TICKET, seconds * 1000)));
    slot.classList.replace("spinning", "won");
  }
  draw.classList.remove("replaying");
  draw.removeAttribute("data-keep");
  refresh();
}

draw.addEventListener("click", (event) => {
  if (event.target.closest("[data-replay]") && !draw.classList.contains("replaying")) replay();
});
rememberHashes();
document.addEventListener("live:updated", rememberHashes);
