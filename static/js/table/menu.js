// The table's dialogs, and what a player can do with their seat.
import { byId } from "./dom.js";
import { hasEnded, isIn } from "./scene.js";

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
}

/** @param {(message: object) => boolean} send */
export function listenToMenu(send) {
  document.addEventListener("click", ({ target }) => {
    const { opens, sends, closes } = target.closest("button")?.dataset ?? {};
    if (opens || sends || closes !== undefined || target.matches("dialog")) closeDialogs();
    if (opens) byId(opens).showModal();
    if (sends) send({ type: sends });
  });
}

/** @param {import("./scene.js").Scene} scene */
export function drawMenu(scene) {
  const playing = Boolean(scene.you) && isIn(scene, scene.you.seat) && !hasEnded(scene);
  byId("seat-actions").hidden = !playing;
  byId("sit-out").hidden = playing && scene.sitting_out.includes(scene.you.seat);
}
