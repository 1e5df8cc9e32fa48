// Tells a player why their seat is no longer theirs to play, and brings it back once they sign in.
import { byId, show } from "./dom.js";

const ASK_AGAIN_MS = 2_000;
const SIGNED_OUT = "You have been signed out. Your clock still runs, and you cannot move.";

export class SeatNotice {
  #removal = null;
  #news = {};
  #ended = false;
  #timer = 0;

  /** @param {{seated: boolean, sign_in_url: string}} page */
  constructor(page) {
    this.page = page;
    // Somebody who signs in in another tab comes back to this one.
    addEventListener("focus", () => this.#ended || this.checkSignIn());
  }

  /** @param {import("./scene.js").Scene["removal"]} removal @param {boolean} ended */
  update(removal, ended) {
    this.#removal = removal;
    this.#ended = ended;
    this.#draw();
  }

  async checkSignIn() {
    const { sign_in_url, seated } = this.page;
    const key = byId("seat-notice").dataset.pageKey;
    const news = await fetch(sign_in_url, { headers: { "X-Page-Key": key } })
      .then((response) => response.json())
      .catch(() => null);
    if (news?.reload) return location.reload();
    if (!seated) return;
    this.#news = news ?? this.#news;
    this.#draw();
    clearTimeout(this.#timer);
    const unsettled = !news || (news.signed_out && !news.barred);
    if (unsettled && !this.#ended) this.#timer = setTimeout(() => this.checkSignIn(), ASK_AGAIN_MS);
  }

  #draw() {
    const { barred, signed_out } = this.#ended ? {} : this.#news;
    const lasts = !this.#ended || this.#removal?.kind === "disqualified";
    const final = barred || (lasts && this.#removal?.text);
    show(byId("seat-notice-text"), final || (signed_out && SIGNED_OUT));
    byId("seat-notice").hidden = !final && !signed_out;
    byId("sign-in").hidden = Boolean(final);
    byId("seat-notice-exit").hidden = !final || this.#ended;
  }
}
