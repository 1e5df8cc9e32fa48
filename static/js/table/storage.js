// What this browser remembers. Storage can be full or switched off; the table must work anyway.

/** @param {string} key @param {any} otherwise */
export function recall(key, otherwise = null) {
  try {
    return JSON.parse(localStorage.getItem(`cutcard:${key}`)) ?? otherwise;
  } catch {
    return otherwise;
  }
}

/** @param {string} key @param {any} value Null forgets it. */
export function remember(key, value) {
  try {
    if (value === null) localStorage.removeItem(`cutcard:${key}`);
    else localStorage.setItem(`cutcard:${key}`, JSON.stringify(value));
  } catch {
    // It is then forgotten with the page.
  }
}

/** Make a checkbox keep its state between visits. @param {HTMLInputElement} checkbox */
export function keepChecked(checkbox) {
  checkbox.checked = recall(checkbox.id, checkbox.checked);
  checkbox.addEventListener("change", () => remember(checkbox.id, checkbox.checked));
  return checkbox;
}
