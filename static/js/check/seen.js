// What this browser saw before a seed was revealed: its hash, and the visitor's own value.
import { recall, remember } from "../table/storage.js";

/** @param {string} commitment @returns {{value?: string | null, elsewhere?: string} | null} */
export const seenBefore = (commitment) => recall(`seen:${commitment}`);

/** Note each `data-seen` hash on the page, with its `data-seen-value` if it has one. */
export function rememberHashes() {
  for (const { dataset } of document.querySelectorAll("[data-seen]")) {
    const seen = seenBefore(dataset.seen);
    remember(`seen:${dataset.seen}`, { ...seen, value: dataset.seenValue ?? seen?.value });
  }
}
