// What this browser saw before a seed was revealed: its hash, and the visitor's own value.
import { recall, remember } from "../table/storage.js";

/** @param {string} commitment @returns {{value?: string | null} | null} */
export const seenBefore = (commitment) => recall(`seen:${commitment}`);

/** Note each `data-seen` hash on the page, with its `data-seen-value` if it has one. */
export function rememberHashes() {
  for (const { dataset } of document.querySelectorAll("[data-seen]")) {
    const value = dataset.seenValue ?? seenBefore(dataset.seen)?.value;
    remember(`seen:${dataset.seen}`, { value });
  }
}
