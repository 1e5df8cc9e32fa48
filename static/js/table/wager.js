// The form that chooses an amount: for a bet, a double or insurance.
import { readAmount } from "./amounts.js";
import { byId, el, show } from "./dom.js";
import { CHIP_STEPS } from "./pieces.js";
import { chips, short } from "./words.js";

/**
 * @typedef {object} Terms
 * @property {string} key The amount is kept for as long as this stays the same.
 * @property {number} min
 * @property {number} max
 * @property {number} step
 * @property {number} chip The smallest chip on offer.
 * @property {number} start
 * @property {[string, number][]} presets
 * @property {string | false} special The label of the checkbox, if there is one.
 */

export class Wager {
  /** @type {Terms | null} */
  terms = null;
  #typed = byId("amount");
  #slider = byId("slider");
  #special = byId("special");
  #stacking = false; // the first chip replaces the amount, and later ones add to it

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
    this.#typed.addEventListener("input", () => this.#changed());
    this.#typed.addEventListener("focus", () => this.#typed.select());
    this.#slider.addEventListener("input", () => this.set(Number(this.#slider.value)));
    this.#special.addEventListener("change", onChange);
    byId("chip-rack").addEventListener("click", ({ target }) => {
      const worth = Number(target.closest("button")?.value);
      if (!worth) return;
      this.set(worth + (this.#stacking ? this.amount || 0 : 0));
      this.#stacking = true;
    });
  }

  /** Rounded down to the step, as the table will. NaN if it is no number. */
  get amount() {
    return this.#rounded(readAmount(this.#typed.value));
  }

  get special() {
    return Boolean(this.terms.special) && this.#special.checked;
  }

  /** Why the amount will not do, if it will not. */
  get problem() {
    const { min, max } = this.terms;
    if (Number.isNaN(this.amount)) {
      return /\d/.test(this.#typed.value) ? "Type digits only" : "Type a number";
    }
    if (this.amount < min) return `At least ${chips(min)}`;
    return this.amount > max ? `At most ${chips(max)}` : null;
  }

  /** @param {Terms} terms */
  offer(terms) {
    const fresh = terms.key !== this.terms?.key;
    this.terms = terms;
    Object.assign(this.#slider, { min: terms.min, max: terms.max, step: terms.step });
    this.#showParts(terms.min < terms.max, terms.special);
    show(byId("special-name"), terms.special);
    show(
      byId("chip-rack"),
      CHIP_STEPS.map((steps, colour) => this.#chip(steps * terms.chip, colour)),
    );
    show(
      byId("presets"),
      terms.presets.map(([name, amount]) => this.#preset(name, amount)),
    );
    if (fresh) {
      this.#special.checked = false;
      this.#write(terms.start);
      this.#stacking = false;
    }
    this.#moveSlider();
  }

  /** There is nothing to stake. */
  withdraw() {
    this.#showParts(false, false);
  }

  /** @param {number} amount */
  set(amount) {
    this.#write(amount);
    this.#changed();
  }

  /** @param {1 | -1} direction */
  nudge(direction) {
    this.set((this.amount || 0) + direction * this.terms.chip);
  }

  #showParts(choosing, special) {
    for (const part of byId("wager").querySelectorAll("[data-choosing]")) part.hidden = !choosing;
    this.#special.closest("label").hidden = !special;
  }

  #rounded(amount) {
    return Math.floor(amount / this.terms.step) * this.terms.step;
  }

  #within(amount) {
    return Math.max(this.terms.min, Math.min(this.terms.max, this.#rounded(amount)));
  }

  #write(amount) {
    this.#typed.value = chips(this.#within(amount));
    if (document.activeElement === this.#typed) this.#typed.select();
  }

  #changed() {
    this.#stacking = false;
    this.#moveSlider();
    this.onChange();
  }

  #moveSlider() {
    if (!Number.isNaN(this.amount)) this.#slider.value = this.amount;
    this.#typed.setAttribute("aria-invalid", Boolean(this.problem));
  }

  #chip(worth, colour) {
    const attributes = {
      type: "button",
      value: worth,
      "data-colour": colour,
      disabled: worth > this.terms.max,
    };
    return el("button.chip", { ...attributes, "aria-label": `${short(worth)} chip` }, short(worth));
  }

  #preset(name, amount) {
    const value = this.#within(amount);
    const attributes = { type: "button", value, "data-act": "preset" };
    return el("button.preset", attributes, name, " ", el("small", {}, short(value)));
  }
}
