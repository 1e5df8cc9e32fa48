// The sound of "your turn". A browser keeps a page silent until it has been tapped, and iOS starts
// audio only during the tap itself.
import { byId } from "./dom.js";
import { keepChecked } from "./storage.js";

export const YOUR_TURN = [660, 880];
export const HURRY = [440, 440];

const wanted = keepChecked(byId("sound"));
let audio = null;

function showHint() {
  byId("sound-hint").hidden = !wanted.checked || audio?.state === "running";
}

async function wake() {
  if (wanted.checked && audio?.state !== "running") {
    audio ??= Object.assign(new AudioContext(), { onstatechange: showHint });
    await audio.resume();
  }
  showHint();
}

/** @param {number[]} pitches In hertz. */
export function chime(pitches) {
  // Tones given to a sleeping context would all sound as it woke.
  if (!wanted.checked || audio?.state !== "running") return;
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

// Every time, since iOS puts audio to sleep again after a call or a locked screen.
for (const type of ["click", "touchend", "keydown"]) document.addEventListener(type, wake);
wanted.addEventListener("change", () => wake().then(() => chime(YOUR_TURN)));
showHint();
wake(); // Enough where the browser already lets this site play sound.
