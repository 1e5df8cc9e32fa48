// The end of a table: the places, and the way back to the event.
import { byId, el, show } from "./dom.js";
import { playerName } from "./pieces.js";
import { isBye, isYou, nameOf, playsForScore, seatOf, wasDisqualified } from "./scene.js";
import { ranked } from "./standings.js";
import { isTyping } from "./typing.js";
import { chips, counted, listed, ordinal } from "./words.js";

const LEAVE_AFTER_SECONDS = 8;

const FORFEITS = ["no_show", "sat_out", "disqualified"];

const hasScore = (seat) => !FORFEITS.includes(seat.out);

/** Nobody wins a leaderboard's table: its stacks are compared with those of the others. */
function scoreHeadline(scene) {
  if (!scene.you) return "The scores are in";
  const own = seatOf(scene, scene.you.seat);
  return hasScore(own) ? `Your score is ${counted(own.chips, "chip")}` : "You have no score here";
}

function headline(scene) {
  if (wasDisqualified(scene)) return "You were disqualified";
  if (playsForScore(scene.table)) return scoreHeadline(scene);
  if (isBye(scene)) return "A bye: no hand had to be played";
  const { place } = scene.you ? seatOf(scene, scene.you.seat) : {};
  if (place) return place === 1 ? "You won this table" : `You finished ${ordinal(place)}`;
  const winners = scene.table.seats.filter((seat) => seat.place === 1);
  return `${listed(winners.map(({ seat }) => nameOf(scene, seat)))} won this table`;
}

function placing(scene, seat) {
  const name = playerName(scene.players[seat.seat - 1]);
  const score = hasScore(seat) ? chips(seat.chips) : "No score";
  const result = playsForScore(scene.table) ? score : ordinal(seat.place);
  return el("li.who", { "data-you": isYou(scene, seat.seat) }, el("b", {}, result), " ", name);
}

let timer = 0;

function stay() {
  clearInterval(timer);
  byId("leaving").hidden = true;
}

function leaveSoon(address, pace) {
  const seconds = Math.max(1, LEAVE_AFTER_SECONDS * pace);
  const leaveAt = performance.now() + seconds * 1000;
  const tick = () => {
    const left = Math.ceil((leaveAt - performance.now()) / 1000);
    show(byId("leaving-in"), Math.max(0, left));
    if (left > 0) return;
    stay();
    location.assign(address);
  };
  timer = setInterval(tick, 200);
  tick();
  byId("leaving").hidden = false;
  byId("stay").addEventListener("click", () => {
    stay();
    byId("result-title").focus();
  });
}

/**
 * @param {import("./scene.js").Scene | null} scene Null if the table was abandoned.
 * @param {{leave_for: string, pace: number}} page
 */
export function showEnding(scene, { leave_for, pace }) {
  const result = byId("result");
  show(byId("result-title"), scene ? headline(scene) : "This table was abandoned");
  show(byId("places"), scene && ranked(scene.table).map((seat) => placing(scene, seat)));
  // Somebody who was disqualified needs time to read why.
  const lingers = scene && wasDisqualified(scene);
  if (lingers) stay();
  if (!result.hidden) return;
  result.hidden = false;
  result.dataset.status = scene ? "finished" : "abandoned";
  for (const part of result.querySelectorAll("[data-when]")) {
    part.hidden = part.dataset.when !== result.dataset.status;
  }
  byId("controls").hidden = true;
  if (!isTyping()) byId("result-title").focus();
  // Somebody who came Back to this page has been taken onward once already.
  const returned = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  if (leave_for && !returned && !lingers) leaveSoon(leave_for, pace);
}
