// Table talk. Lines go out over HTTP and come in on the table's socket.
import { appendLines, byId, el, show } from "./dom.js";
import { keepChecked, recall, remember } from "./storage.js";
import { isolated } from "./words.js";

export class Chat {
  #lines = byId("chat-lines");
  #form = byId("chat-form");
  #mutedAll = keepChecked(byId("mute-chat"));
  #muted = new Set(recall("muted", []));
  #seen = new Set();

  /** @param {string} address @param {(line: any) => void} onHeard Called unless it is muted. */
  constructor(address, onHeard) {
    this.address = address;
    this.onHeard = onHeard;
    this.#form?.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#say();
    });
    this.#mutedAll.addEventListener("change", () => this.#applyMutes());
    byId("chat").addEventListener("click", ({ target }) => {
      const name = target.closest("[data-mute]")?.dataset.mute;
      if (name === undefined) return;
      if (!this.#muted.delete(name)) this.#muted.add(name);
      remember("muted", [...this.#muted]);
      this.#applyMutes();
    });
    this.#applyMutes();
  }

  /** Fetch what was said while this page was not listening. */
  async catchUp() {
    const response = await fetch(this.address).catch(() => null);
    if (!response?.ok) return;
    const { on, lines } = await response.json();
    this.switch(on);
    for (const line of lines) this.#add(line);
  }

  hear(line) {
    if (this.#add(line) && !this.#mutedAll.checked && !this.#muted.has(line.name))
      this.onHeard(line);
  }

  /** @param {boolean} on */
  switch(on) {
    byId("chat-off").hidden = on;
    if (this.#form) this.#form.hidden = !on;
  }

  #add({ id, name, text }) {
    if (this.#seen.has(id)) return false;
    this.#seen.add(id);
    const label = `Mute ${isolated(name)}`;
    const speaker = el(
      "button.speaker",
      { type: "button", "data-mute": name, title: label, "aria-label": label },
      el("bdi", {}, name),
    );
    appendLines(this.#lines, [
      el("p", { hidden: this.#muted.has(name) }, speaker, " ", el("bdi", {}, text)),
    ]);
    return true;
  }

  #applyMutes() {
    this.#lines.hidden = this.#mutedAll.checked;
    for (const speaker of this.#lines.querySelectorAll("[data-mute]")) {
      speaker.parentElement.hidden = this.#muted.has(speaker.dataset.mute);
    }
    const undo = (name) =>
      el("button.link", { type: "button", "data-mute": name }, `Unmute ${isolated(name)}`);
    show(byId("chat-muted"), [...this.#muted].map(undo));
  }

  async #say() {
    const input = byId("chat-text");
    const text = input.value;
    if (!text.trim()) return;
    const body = new FormData(this.#form);
    input.value = "";
    const answer = await fetch(this.address, { method: "POST", body })
      .then((response) => response.json())
      .catch(() => ({ error: "That was not sent. Try again." }));
    show(byId("chat-error"), answer.error);
    if (answer.error) input.value ||= text;
    else this.#add(answer);
  }
}
