/** This browser's contribution to a shuffle or draw. @returns {string} */
export function randomValue() {
  const bytes = crypto.getRandomValues(new Uint8Array(12));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
