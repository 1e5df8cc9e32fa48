// Shortcuts. A key presses the visible control that names it in `aria-keyshortcuts`.
import { byId, isShown } from "./dom.js";
import { keepChecked } from "./storage.js";
import { isTyping } from "./typing.js";

const NUDGES = { ArrowUp: 1, ArrowDown: -1 };

/** @param {import("./controls.js").Controls} controls */
export function listenForKeys(controls) {
  const enabled = keepChecked(byId("shortcuts"));
  const amount = byId("amount");
  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (isTyping()) {
      if (key === "Escape" && !event.isComposing) byId("prompt").focus();
      return;
    }
    if (event.repeat && key === "Enter" && target.closest("#controls")) event.preventDefault();
    if (!enabled.checked || event.ctrlKey || event.metaKey || event.altKey) return;
    if (document.querySelector("dialog[open]") || target.matches("input[type=text]:not(#amount)"))
      return;
    if (isShown(amount)) {
      if (/^\d$/.test(key) && target !== amount) return amount.focus();
      if (key in NUDGES && target.matches("#amount, #prompt")) {
        event.preventDefault();
        return controls.wager.nudge(NUDGES[key]);
      }
    }
    if (event.repeat || (key === "Enter" && target.closest("a, button, summary"))) return;
    const named = byId("controls").querySelectorAll(`[aria-keyshortcuts~="${CSS.escape(key)}" i]`);
    const control = [...named].find(isShown);
    if (!control) return;
    event.preventDefault();
    control.click();
  });
}
