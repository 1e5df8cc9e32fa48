// Table talk. Lines go out over HTTP and come in on the table's socket.
import { serverTime } from "../times.js";
import { appendLines, byId, el, show } from "./dom.js";
import { keepChecked, recall, remember } from "./storage.js";
import { isolated } from "./words.js";

export class Chat {
  #lines = byId("chat-lines");
  #form = byId("chat-form");
  #mutedAll = keepChecked(byId("mute-chat"));
  #muted = new Set(recall("muted", []));
  #seen = new Set();
  #on = byId("chat-off").hidden;
  #closed = false;
  #closing = 0;

  /**
   * @param {{chat_url: string, name: string | null}} page
   * @param {(line: any) => void} onHeard Called unless it is muted.
   */
  constructor({ chat_url, name }, onHeard) {
    this.address = chat_url;
    this.ownName = name;
    this.onHeard = onHeard;
    this.#form?.addEventListener("submit", (event) => {
      event.preventDefault();
      byId("chat-text").focus();
      this.#say();
    });
    this.#mutedAll.addEventListener("change", () => this.#applyMutes());
    byId("chat").addEventListener("click", ({ target }) => {
      const name = target.closest("[data-mute]")?.dataset.mute;
      if (name === undefined) return;
      if (!this.#muted.delete(name)) this.#muted.add(name);
      this.#applyMutes();
    });
    this.#applyMutes();
  }

  /** Take in what was said while this page was not listening, and when chat closes. */
  catchUp({ on, lines, closes_at }) {
    this.switch(on);
    for (const line of lines) this.#add(line);
    clearTimeout(this.#closing);
    if (closes_at) this.#closing = setTimeout(() => this.#close(), closes_at - serverTime());
  }

  hear(line) {
    const unwanted = this.#mutedAll.checked || this.#muted.has(line.name);
    if (this.#add(line) && !unwanted && line.name !== this.ownName) this.onHeard(line);
  }

  /** @param {boolean} on */
  switch(on) {
    this.#on = on;
    byId("chat-off").hidden = on || this.#closed;
    byId("chat-closed").hidden = !this.#closed;
    (this.#form ?? byId("chat-players-only")).hidden = !on || this.#closed;
  }

  /** The lines must be asked for afresh, since those of a closed account are gone. */
  rename(old, name) {
    if (this.ownName === old) this.ownName = name;
    if (this.#muted.delete(old)) this.#muted.add(name);
    this.#seen.clear();
    show(this.#lines);
    this.#applyMutes();
  }

  #close() {
    this.#closed = true;
    this.switch(this.#on);
  }

  #add({ id, name, text }) {
    if (this.#seen.has(id)) return false;
    this.#seen.add(id);
    const mute = { type: "button", "data-mute": name, "aria-label": `Mute ${isolated(name)}` };
    appendLines(this.#lines, [
      el(
        "p",
        { hidden: this.#muted.has(name) },
        el("span", {}, el("bdi.speaker", {}, name), " ", el("bdi", {}, text)),
        name !== this.ownName && el("button.link", mute, "Mute"),
      ),
    ]);
    return true;
  }

  #applyMutes() {
    remember("muted", [...this.#muted]);
    this.#lines.hidden = this.#mutedAll.checked;
    for (const button of this.#lines.querySelectorAll("[data-mute]")) {
      button.parentElement.hidden = this.#muted.has(button.dataset.mute);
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
