// Cards, chips and names as elements. static/css/table-pieces.css draws them.
import { el } from "./dom.js";
import { cardName } from "./words.js";

/**
 * @param {string | null} card Null is face down.
 * @param {{motion?: string, delay?: number, hole?: boolean}} how `hole`: others cannot see it.
 */
export function playingCard(card, { motion, delay = 0, hole = false } = {}) {
  return el(
    "span.playing-card",
    {
      role: "img",
      "aria-label": cardName(card) + (hole && card ? ", hidden from the others" : ""),
      "data-key": card ?? "down",
      "data-rank": card?.[0],
      "data-suit": card?.[1],
      "data-hole": hole && Boolean(card),
      "--motion": motion,
      "--delay": motion && `${delay}ms`,
    },
    card && el("b", {}, card[0].replace("T", "10")),
  );
}

/** What each colour of chip is worth, in betting steps. */
export const CHIP_STEPS = [1, 2, 10, 20];
const TALLEST_PILE = 4;

/** @param {number | null} amount Null is secret: always the same pile. @param {number} step */
export function pile(amount, step) {
  const colours = amount === null ? ["secret", "secret", "secret"] : [];
  let left = (amount ?? 0) / step;
  while (left > 0 && colours.length < TALLEST_PILE) {
    const fitting = CHIP_STEPS.findLastIndex((worth) => worth <= left);
    colours.push(Math.max(0, fitting));
    left -= CHIP_STEPS[colours.at(-1)];
  }
  const discs = colours.map((colour) => el("i", { "data-colour": colour }));
  return el("span.pile", { "aria-hidden": "true", "data-key": colours.join() }, discs);
}

/** @param {{name: string, bot: boolean}} player */
export const playerName = ({ name, bot }) => [
  el("bdi.player-name", { title: name }, name),
  bot && el("span.badge", {}, "bot"),
];
