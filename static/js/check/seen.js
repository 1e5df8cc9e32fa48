// What this browser saw before a seed was revealed: its hash, and the visitor's own value.
const keyFor = (commitment) => `cutcard:seen:${commitment}`;

/** @param {string} commitment @returns {{value?: string | null} | null} */
export function seenBefore(commitment) {
  try {
    return JSON.parse(localStorage.getItem(keyFor(commitment)));
  } catch {
    return null;
  }
}

/** Note each `data-seen` hash on the page, with its `data-seen-value` if it has one. */
export function rememberHashes() {
  for (const { dataset } of document.querySelectorAll("[data-seen]")) {
    const value = dataset.seenValue ?? seenBefore(dataset.seen)?.value;
    try {
      localStorage.setItem(keyFor(dataset.seen), JSON.stringify({ value }));
    } catch {
      // Storage is full or closed. The check then says that it has no record.
    }
  }
}
