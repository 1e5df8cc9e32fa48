import { keepLive } from "./live/page.js";
import { randomValue } from "./random.js";
import { showTimes } from "./times.js";

function decorate() {
  showTimes();
  for (const input of document.querySelectorAll("input[data-random-value]")) {
    input.value ||= randomValue();
  }
}

decorate();
setInterval(showTimes, 500);
document.addEventListener("live:updated", decorate);

if (document.querySelector("[data-live]")) keepLive();

for (const form of document.querySelectorAll("form[data-submit-on-change]")) {
  form.addEventListener("change", () => form.requestSubmit());
}
