// Telling somebody who is out that they can play again. Only their event knows, so it is asked.
import { byId, show } from "./dom.js";
import { hasEnded, seatOf } from "./scene.js";

// Sales end, and seats run out, while they stay to watch.
const ASK_AGAIN_MS = 30_000;

/** @param {string} address @returns {(scene: import("./scene.js").Scene) => void} */
export function watchForReentry(address) {
  let timer = null;

  async function ask() {
    timer = setTimeout(ask, ASK_AGAIN_MS);
    const news = await fetch(address)
      .then((response) => response.json())
      .catch(() => null);
    if (!news) return;
    show(byId("play-again"), news.offer);
    byId("play-again").hidden = !news.offer;
  }

  return (scene) => {
    // At the end they are taken to the event's page, which makes the offer itself.
    if (hasEnded(scene)) clearTimeout(timer);
    else if (timer === null && scene.you && seatOf(scene, scene.you.seat).out) ask();
  };
}
