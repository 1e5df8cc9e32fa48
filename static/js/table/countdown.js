// The clock of whoever is to play, by the server's time, and the ways of saying "your turn".
import { serverTime } from "../times.js";
import { chime, HURRY, YOUR_TURN } from "./chime.js";
import { isYourTurn } from "./decisions.js";
import { show } from "./dom.js";
import { hasEnded } from "./scene.js";
import { counted } from "./words.js";

const WARNING_SECONDS = 10;
const LONG_CLOCK_SECONDS = 30;
const URGENT_SECONDS = 5;

/** Nothing else moves a running clock's deadline without an event. */
const wasRestarted = (before, scene) =>
  before.status === "playing" && scene.table.turn && scene.deadline > before.deadline;

export class Countdown {
  #scene = null;
  #live = false;
  #warnedOf = null;
  #title = document.title;

  /** @param {(text: string) => void} announce */
  constructor(announce) {
    this.announce = announce;
    setInterval(() => this.#tick(), 200);
  }

  /** @param {import("./scene.js").Scene} scene @param {any[] | undefined} events */
  update(scene, events) {
    const before = this.#scene;
    this.#scene = scene;
    if (isYourTurn(scene) && !(before && isYourTurn(before))) chime(YOUR_TURN);
    if (events?.length === 0 && wasRestarted(before, scene)) {
      this.announce("The server was interrupted, so this clock starts afresh.");
    }
    this.#tick();
  }

  /** @param {boolean} live */
  setLive(live) {
    this.#live = live;
    this.#tick();
  }

  #tick() {
    const scene = this.#scene;
    if (!scene) return;
    const turn = this.#live && !hasEnded(scene) && scene.table.turn;
    const yours = turn && isYourTurn(scene);
    // The deadline includes time to watch the cards land; the clock stays full until they have.
    const exact = turn ? (scene.deadline - (scene.paused_at ?? serverTime())) / 1000 : 0;
    const left = turn ? Math.max(0, Math.min(turn.seconds, exact)) : 0;
    for (const face of document.querySelectorAll("[data-seconds]")) {
      show(face, turn && Math.ceil(left));
      face.style.setProperty("--left", turn ? (left / turn.seconds).toFixed(3) : 0);
      face.toggleAttribute("data-urgent", Boolean(turn) && left <= URGENT_SECONDS);
    }
    const news = this.#live ? yours && "Your turn" : "Offline";
    const title = news ? `${news} · ${this.#title}` : this.#title;
    if (document.title !== title) document.title = title;
    // A deadline that has passed is about to be replaced, by a timeout or after an outage.
    if (left > 0 && scene.status === "playing") this.#warn(left, turn, yours);
  }

  #warn(left, turn, yours) {
    const long = turn.seconds >= LONG_CLOCK_SECONDS;
    const threshold = long ? WARNING_SECONDS : URGENT_SECONDS;
    if (left > threshold || !(long || yours) || this.#warnedOf === this.#scene.deadline) return;
    this.#warnedOf = this.#scene.deadline;
    this.announce(`${counted(Math.ceil(left), "second")} left${yours ? " on your clock" : ""}.`);
    if (yours) chime(HURRY);
  }
}
