// Searching as one types, and cards that a scanner types. It all works without this.
import { patch } from "./live/patch.js";

const PAUSE_MS = 150; // A scanner has typed its Enter by then.

/** Keeps the part that the box's `data-fills` names as submitting its form would show it. */
function follow(box) {
  let [waiting, asking] = [0, null];

  async function ask() {
    asking = new AbortController();
    const address = `${location.pathname}?${new URLSearchParams(new FormData(box.form))}`;
    try {
      const response = await fetch(address, { signal: asking.signal });
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      const fresh = page.getElementById(box.dataset.fills);
      if (!fresh) return;
      history.replaceState(history.state, "", address); // A live page fetches its own address.
      patch(document.getElementById(fresh.id), fresh);
    } catch {
      // Overtaken by more typing, or the server is away. Enter asks again.
    }
  }

  function stop() {
    clearTimeout(waiting);
    asking?.abort();
  }

  box.form.addEventListener("submit", stop);
  box.addEventListener("input", () => {
    stop();
    waiting = setTimeout(ask, PAUSE_MS);
  });
}

for (const box of document.querySelectorAll("[data-fills]")) follow(box);

// A scanner ends with Enter, which must not send the form that the number is only a part of.
for (const input of document.querySelectorAll("[data-scanned]")) {
  input.addEventListener("keydown", (event) => {
    if (event.key === "Enter") event.preventDefault();
  });
}
