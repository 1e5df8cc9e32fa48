// The clock of whoever is to play, by the server's time, and the ways of saying "your turn".
import { serverTime } from "../times.js";
import { isYourTurn } from "./decisions.js";
import { byId, show } from "./dom.js";
import { hasEnded } from "./scene.js";
import { keepChecked } from "./storage.js";

const WARNING_SECONDS = 10;
const LONG_CLOCK_SECONDS = 30;
const URGENT_SECONDS = 5;

let audio = null;

/** @param {number[]} pitches In hertz. */
function chime(pitches) {
  audio ??= new AudioContext();
  audio.resume();
  pitches.forEach((frequency, index) => {
    const start = audio.currentTime + index * 0.12;
    const tone = new OscillatorNode(audio, { frequency });
    const volume = new GainNode(audio, { gain: 0 });
    volume.gain.setValueAtTime(0.15, start).exponentialRampToValueAtTime(0.001, start + 0.35);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.35);
  });
}

export class Countdown {
  #scene = null;
  #live = false;
  #warnedOf = null;
  #title = document.title;
  #sound = keepChecked(byId("sound"));

  /** @param {(text: string) => void} announce */
  constructor(announce) {
    this.announce = announce;
    this.#sound.addEventListener("change", () => this.#ring([660, 880]));
    setInterval(() => this.#tick(), 200);
  }

  /** @param {import("./scene.js").Scene} scene */
  update(scene) {
    const wasYours = this.#scene && isYourTurn(this.#scene);
    this.#scene = scene;
    if (isYourTurn(scene) && !wasYours) this.#ring([660, 880]);
    this.#tick();
  }

  /** @param {boolean} live */
  setLive(live) {
    this.#live = live;
    this.#tick();
  }

  #ring(pitches) {
    if (this.#sound.checked) chime(pitches);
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
    if (turn && scene.status === "playing") this.#warn(left, turn, yours);
  }

  #warn(left, turn, yours) {
    const long = turn.seconds >= LONG_CLOCK_SECONDS;
    const threshold = long ? WARNING_SECONDS : URGENT_SECONDS;
    if (left > threshold || !(long || yours) || this.#warnedOf === this.#scene.deadline) return;
    this.#warnedOf = this.#scene.deadline;
    this.announce(`${Math.ceil(left)} seconds left${yours ? " on your clock" : ""}.`);
    if (yours) this.#ring([440, 440]);
  }
}
