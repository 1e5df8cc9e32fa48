// Reading an amount that a player typed. One that could be read in two ways is no amount.

// Tried in order. Each gives the digits with a decimal point.
const SPELLINGS = [
  [/^[1-9]\d{0,2}(,\d{3})+(\.\d{0,2})?$/, (text) => text.replaceAll(",", "")],
  [/^[1-9]\d{0,2}( \d{3})+([.,]\d{0,2})?$/, (text) => text.replaceAll(" ", "").replace(",", ".")],
  [/^\d*([.,]\d{0,2})? ?k?$/, (text) => text.replace(",", ".")],
  [/^\d*\.\d{3} ?k$/, (text) => text],
];

/**
 * "1,500", "1 500", "1.5k" and "1,5k" are all 1500. "1.500" and "1,500k" are NaN.
 * @param {string} typed
 */
export function readAmount(typed) {
  const text = typed.trim().toLowerCase().replace(/\s+/g, " ");
  const plain = SPELLINGS.find(([pattern]) => pattern.test(text))?.[1](text) ?? "";
  return /\d/.test(plain) ? Number(plain.replace(/ ?k$/, "e3")) : Number.NaN;
}
