// Whether the player is writing. From a click or a Tab into a `data-typing` part of the page until
// one out of it, no key is a move. Focus alone cannot tell: Safari gives none to a button, and a
// field that is hidden in mid-word drops it.

export const isTyping = () => document.body.hasAttribute("data-keys-off");

const setTyping = (typing) => document.body.toggleAttribute("data-keys-off", typing);

/** Give the keys back to the table. */
export const stopTyping = () => setTyping(false);

for (const type of ["pointerdown", "focusin", "input"]) {
  document.addEventListener(type, ({ target }) => {
    setTyping(Boolean(target.closest?.("[data-typing]")));
  });
}
