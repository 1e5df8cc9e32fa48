// The analysis board: waits for its answer, and keeps the form short.
import { byId, embedded } from "../table/dom.js";
import { answerOf } from "./jobs.js";

const form = byId("set-up");

/** Only these parts are replaced, so that nothing typed meanwhile is lost. */
async function showAnswer() {
  try {
    await answerOf(embedded("job"));
    const text = await (await fetch(location.href)).text();
    const page = new DOMParser().parseFromString(text, "text/html");
    if (!page.getElementById("answer")) return location.reload();
    for (const id of ["felt", "answer"]) {
      byId(id).replaceChildren(...page.getElementById(id).childNodes);
    }
  } catch (error) {
    Object.assign(byId("progress"), { className: "notice error", textContent: error.message });
  }
}

function showSpecials() {
  const usual = embedded("specials")[form.elements.format.value];
  for (const label of form.querySelectorAll("[data-needs]")) {
    const { needs } = label.dataset;
    const count = Number(form.elements[`rule_${needs}`].value || usual[needs]);
    label.hidden = label.querySelector("input").disabled = !count;
  }
}

function offerSeats() {
  const spare = [...form.querySelectorAll("[data-spare]")];
  for (const seat of spare) seat.hidden = true;
  byId("seat-tools").hidden = false;
  byId("add-seat").hidden = !spare.length;
  byId("add-seat").addEventListener("click", () => {
    const seat = spare.shift();
    seat.hidden = false;
    seat.querySelector("input").focus();
    byId("add-seat").hidden = !spare.length;
  });
}

function clearHand() {
  for (const field of form.elements) {
    if (/^(bet\d|cards\d|dealer|turn|moves|draws)$/.test(field.name)) field.value = "";
    if (/^(secret\d|knockout)$/.test(field.name)) field.checked = false;
  }
}

offerSeats();
showSpecials();
form.addEventListener("change", showSpecials);
byId("clear-hand").addEventListener("click", clearHand);
form.querySelector("[aria-invalid]")?.focus();
if (byId("job")) showAnswer();
