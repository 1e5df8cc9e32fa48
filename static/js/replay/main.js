// The replay page: steps through a finished table on the same felt as live play.
import { byId, el, embedded, show } from "../table/dom.js";
import { dealingTimes, drawFelt, drawMoments } from "../table/felt.js";
import { nextMoments, toShow } from "../table/moments.js";
import { logLine, narrate } from "../table/narration.js";
import { drawFacts, drawStandings } from "../table/standings.js";
import { short } from "../table/words.js";
import { Chart, swatch } from "./chart.js";
import { LINK, Review } from "./review.js";
import { Timeline } from "./timeline.js";

const MOVE_MS = 800;
const RESULT_MS = 2_500;

const page = embedded("replay-page");
const { rules, players, frames_url } = page;
const steppers = [...document.querySelectorAll("[data-step]")];

class Replay {
  #at = 0;
  #timer = null;

  /** @param {Timeline} timeline */
  constructor(timeline) {
    this.timeline = timeline;
    const jump = (frame, seen) => this.jump(frame, seen);
    const label = "Chart of each stack after each hand. The table below gives the figures.";
    this.chart = new Chart(timeline.stacks(), { label, format: short, onPick: jump });
    this.review = new Review(timeline, page, jump);
    byId("chart").append(this.chart.element);
    byId("position").max = timeline.last;
    show(
      byId("hand"),
      timeline.hands.map(({ title, last }) => el("option", { value: last }, title)),
    );
  }

  /** @param {string} direction The name of one of the timeline's steps. */
  step(direction) {
    this.jump(this.timeline[direction](this.#at));
  }

  /** @param {number} frame @param {any} [seen] Shows the felt as one seat saw it then. */
  jump(frame, seen) {
    this.#pause();
    this.#draw(frame);
    if (!seen) return;
    const box = seen.you.box;
    const seats = seen.table.seats.map((one) =>
      box && one.seat === seen.you.seat ? { ...one, box } : one,
    );
    drawFelt({ ...this.#scene(frame), table: { ...seen.table, seats } });
    show(byId("caption"), "The table as this seat saw it.");
  }

  followLink() {
    if (LINK.test(location.hash) && this.#at) return;
    const linked = this.timeline.hands.find(({ anchor }) => `#${anchor}` === location.hash);
    this.jump(linked?.last ?? 0);
  }

  playOrPause() {
    if (this.#timer !== null) return this.#pause();
    if (this.#at === this.timeline.last) this.#draw(0);
    show(byId("play"), "Pause");
    this.#playOn();
  }

  #playOn() {
    this.#draw(this.timeline.nextMove(this.#at));
    if (this.#at === this.timeline.last) return this.#pause();
    const { events, table } = this.timeline.frames[this.#at];
    const wait = dealingTimes(events, 1).total + (table.turn ? MOVE_MS : RESULT_MS);
    this.#timer = setTimeout(() => this.#playOn(), wait);
  }

  #pause() {
    clearTimeout(this.#timer);
    this.#timer = null;
    show(byId("play"), "Play");
  }

  #scene(frame) {
    const { table } = this.timeline.frames[frame];
    const status = table.phase === "over" ? "finished" : "playing";
    return { table, rules, players, status, you: null, front: page.own_seat, sitting_out: [] };
  }

  #draw(frame) {
    const { timeline } = this;
    const scene = this.#scene(frame);
    drawFelt(scene, frame === this.#at + 1 ? timeline.frames[frame].events : []);
    drawFacts(scene);
    drawStandings(scene, swatch);
    this.#at = frame;
    this.#tell(timeline.handAt(frame));
    this.chart.pointAt(frame);
    this.review.pointAt(frame);
    byId("position").value = frame;
    for (const button of steppers) {
      button.ariaDisabled = String(timeline[button.dataset.step](frame) === frame);
    }
  }

  /** The story of this hand up to the present move. */
  #tell({ first, last, anchor }) {
    let moments = [];
    const told = [];
    for (let frame = first; frame <= this.#at; frame += 1) {
      const { events } = this.timeline.frames[frame];
      moments = nextMoments(moments, this.#scene(frame), events);
      told.push(narrate(this.#scene(frame), events));
    }
    drawMoments(toShow(moments, this.#scene(this.#at)));
    const log = byId("log");
    show(log, told.flat().map(logLine));
    log.scrollTop = log.scrollHeight;
    const latest = told.at(-1).map(({ text }) => text);
    show(byId("caption"), latest.join(" ") || "The seats are drawn.");
    byId("hand").value = last;
    byId("hand-link").hash = anchor;
  }
}

/** @param {Replay} replay */
function listen(replay) {
  for (const button of steppers)
    button.addEventListener("click", () => replay.step(button.dataset.step));
  for (const id of ["hand", "position"]) {
    byId(id).addEventListener("input", ({ target }) => replay.jump(Number(target.value)));
  }
  byId("play").addEventListener("click", () => replay.playOrPause());
  addEventListener("hashchange", () => {
    replay.followLink();
    if (location.hash.match(LINK)?.[1]) replay.review.followLink();
  });
  document.addEventListener("keydown", (event) => {
    const button = steppers.find(({ ariaKeyShortcuts }) => ariaKeyShortcuts === event.key);
    if (!button || event.altKey || event.metaKey || event.target.matches("input, select, #log"))
      return;
    event.preventDefault();
    button.click();
  });
  replay.followLink();
  replay.review.followLink();
}

const answer = await fetch(frames_url)
  .then((response) => response.json())
  .catch(() => ({ error: "The replay could not be loaded. Reload to try again." }));
if (answer.error) show(byId("caption"), answer.error);
else listen(new Replay(new Timeline(answer.frames)));
