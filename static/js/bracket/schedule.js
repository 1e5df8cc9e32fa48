// Some changes come with the clock alone, so no message tells of them: a ticket that comes up, a
// big screen that turns its page. The page names the moment in `data-changes-at`.
import { refresh } from "../live.js";
import { serverTime } from "../times.js";

const LEAST_WAIT_MS = 1_000; // A large draw has many tickets a second.
let timer;

function schedule() {
  clearTimeout(timer);
  const moment = document.querySelector("[data-changes-at]")?.dataset.changesAt;
  if (moment) {
    timer = setTimeout(refresh, Math.max(LEAST_WAIT_MS, Date.parse(moment) - serverTime()));
  }
}

schedule();
document.addEventListener("live:updated", schedule);
