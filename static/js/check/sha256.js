// SHA-256 and HMAC. The browser's own (crypto.subtle) is missing on plain http, and answers each
// of a shuffle's many small blocks through a promise.
const BLOCK = 64;

const primes = [];
for (let number = 2; primes.length < 64; number++) {
  if (primes.every((prime) => number % prime)) primes.push(number);
}

/** The first 32 bits after the point of a root, in whole numbers so that no engine rounds it. */
function rootBits(number, degree) {
  const scaled = BigInt(number) << (32n * degree);
  let root = 0n;
  for (let bit = 1n << 35n; bit; bit >>= 1n) if ((root + bit) ** degree <= scaled) root += bit;
  return Number(BigInt.asIntN(32, root));
}

const START = Int32Array.from(primes.slice(0, 8), (prime) => rootBits(prime, 2n));
const ROUNDS = Int32Array.from(primes, (prime) => rootBits(prime, 3n));
const words = new Int32Array(64);
const turn = (word, bits) => (word >>> bits) | (word << (32 - bits));

/** @param {Int32Array} state @param {DataView} input @param {number} offset */
function absorb(state, input, offset) {
  for (let index = 0; index < 16; index++) words[index] = input.getInt32(offset + 4 * index);
  for (let index = 16; index < 64; index++) {
    const far = words[index - 15];
    const near = words[index - 2];
    const first = turn(far, 7) ^ turn(far, 18) ^ (far >>> 3);
    const second = turn(near, 17) ^ turn(near, 19) ^ (near >>> 10);
    words[index] = words[index - 16] + first + words[index - 7] + second;
  }
  let [a, b, c, d, e, f, g, h] = state;
  for (let index = 0; index < 64; index++) {
    const choice = (turn(e, 6) ^ turn(e, 11) ^ turn(e, 25)) + ((e & f) ^ (~e & g));
    const majority = (turn(a, 2) ^ turn(a, 13) ^ turn(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    const carried = (h + choice + ROUNDS[index] + words[index]) | 0;
    [h, g, f, e, d, c, b, a] = [g, f, e, (d + carried) | 0, c, b, a, (carried + majority) | 0];
  }
  for (const [index, word] of [a, b, c, d, e, f, g, h].entries()) state[index] += word;
}

/** @param {Uint8Array} message @returns {Uint8Array} */
export function sha256(message) {
  const padded = new Uint8Array(Math.ceil((message.length + 9) / BLOCK) * BLOCK);
  padded.set(message);
  padded[message.length] = 0x80;
  const input = new DataView(padded.buffer);
  input.setBigUint64(padded.length - 8, BigInt(message.length) * 8n);
  const state = START.slice();
  for (let offset = 0; offset < padded.length; offset += BLOCK) absorb(state, input, offset);
  return Uint8Array.from({ length: 32 }, (_, at) => state[at >> 2] >>> (24 - 8 * (at % 4)));
}

/** @param {Uint8Array} key Of at most 64 bytes. @param {Uint8Array} message */
export function hmac(key, message) {
  const keyed = (pad, rest) => {
    const joined = new Uint8Array(BLOCK + rest.length).fill(pad, 0, BLOCK);
    for (const [index, byte] of key.entries()) joined[index] ^= byte;
    joined.set(rest, BLOCK);
    return sha256(joined);
  };
  return keyed(0x5c, keyed(0x36, message));
}

/** @param {Uint8Array} bytes */
export const toHex = (bytes) =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

/** @param {string} hex */
export const fromHex = (hex) => Uint8Array.from(hex.match(/../g), (pair) => parseInt(pair, 16));
