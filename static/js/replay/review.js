// The replay's review: asks for it, follows its progress, and shows it.
import { answerOf } from "../study/jobs.js";
import { byId, el, show, spoken } from "../table/dom.js";
import { playerName } from "../table/pieces.js";
import { counted, listed } from "../table/words.js";
import { Chart, swatch } from "./chart.js";
import * as words from "./verdicts.js";

export const LINK = /^#review(?:-(\d)(?:-(\d+))?)?$/;
const UNREACHABLE = "The review could not be loaded. Try again.";

async function fetchState(url, options) {
  const state = await fetch(url, options)
    .then((response) => response.json())
    .catch(() => ({}));
  return state.status ? state : { status: "failed", error: state.error ?? UNREACHABLE };
}

function progressName({ status, ahead }) {
  if (status === "running") return "Reviewing…";
  return ahead ? `Waiting behind ${counted(ahead, "other review")}…` : "Starting…";
}

const row = (attributes, title, ...figures) =>
  el(
    "tr",
    attributes,
    el("th", { scope: "row" }, title),
    figures.map((figure) => el("td.number", {}, figure)),
  );

export class Review {
  #following = new AbortController();
  #answer = null;
  #chart = null;
  #frame = 0;

  /**
   * @param {import("./timeline.js").Timeline} timeline
   * @param {{players: any[], own_seat: number | null}} page
   * @param {(frame: number, seen?: any) => void} jump
   */
  constructor(timeline, { players, own_seat }, jump) {
    Object.assign(this, { timeline, players, own_seat, jump });
    byId("review-seat").addEventListener("change", () => {
      this.#link();
      this.load();
    });
    byId("review-ask").addEventListener("click", () => {
      byId("review").focus({ preventScroll: true });
      this.#link();
      this.load({ ask: true });
    });
    byId("marks").addEventListener("click", ({ target }) => {
      const frame = target.closest("button")?.value;
      if (frame) this.#open(this.#decisionAt(Number(frame)));
    });
  }

  get seat() {
    return Number(byId("review-seat").value);
  }

  /** The address names a seat, and perhaps a move: `#review-3-57`. A bare `#review` is one's own. */
  async followLink() {
    const [isLinked, seat, seq] = location.hash.match(LINK) ?? [];
    if (this.players[seat - 1]) byId("review-seat").value = seat;
    // A player's Review link has asked already.
    await this.load({ ask: Boolean(isLinked) && this.seat === this.own_seat && !seat });
    const decision = this.#answer?.decisions.find((one) => one.seq === Number(seq));
    if (decision) this.#open(decision);
    else if (isLinked) byId("review").scrollIntoView();
  }

  /** So that a reload, Back or a copy of the address leads here again. */
  #link(decision) {
    history.replaceState(null, "", `#review-${this.seat}${decision ? `-${decision.seq}` : ""}`);
  }

  #open(decision) {
    this.jump(decision.frame, decision.seen);
    this.#link(decision);
    byId("verdict").querySelector("button").focus({ preventScroll: true });
    scrollTo(0, 0);
  }

  /** Show the chosen seat's review, if there is one. Only `ask` has one made. */
  async load({ ask = false } = {}) {
    this.#following.abort();
    this.#following = new AbortController();
    const { signal } = this.#following;
    const { url } = byId("review-seat").selectedOptions[0].dataset;
    const asking = { method: "POST", body: new FormData(byId("verdict")) };
    this.#answer = null;
    this.#stage("");
    try {
      const state = await fetchState(url, ask ? asking : {});
      signal.throwIfAborted();
      if (state.status === "unasked") return this.#stage("review-offer");
      const onProgress = (latest) => {
        this.#stage("review-progress", progressName(latest));
        byId("review-progress").value = latest.percent;
      };
      this.#answer = await answerOf(state, { signal, onProgress });
    } catch (error) {
      if (!signal.aborted) this.#stage("review-offer", el("span.failure", {}, error.message));
      return;
    }
    this.#draw();
    this.#stage("review-body", spoken("The review is ready."));
  }

  #stage(shown, status = "") {
    for (const id of ["review-offer", "review-progress", "review-body"]) {
      byId(id).hidden = id !== shown;
    }
    show(byId("review-status"), status);
    this.pointAt(this.#frame);
  }

  #decisionAt(frame) {
    return this.#answer?.decisions.find((decision) => decision.frame === frame);
  }

  #reason({ reason }) {
    return el("span.reason", {}, words.withNames(reason, this.players));
  }

  #titleAt(frame) {
    return this.timeline.handAt(frame).title;
  }

  #draw() {
    const answer = this.#answer;
    const marked = answer.decisions.filter(({ grade }) => grade);
    show(byId("review-goal"), words.goalName(answer, this.timeline.frames[0].table.cuts));
    this.#drawChart(marked);
    this.#drawTotals();
    this.#drawMarks(marked);
    show(
      byId("review-hands"),
      answer.hands.map(({ frame, cost, luck, others, chances }) =>
        row(
          {},
          this.#titleAt(frame),
          ...[-cost, luck, others].map(words.change),
          words.percent(chances[this.seat - 1]),
        ),
      ),
    );
    show(
      byId("review-note"),
      "Each move is judged on what that seat could see, as if everybody plays well afterwards. ",
      answer.error > 0.0005 &&
        `Chances are estimates, with a standard error of up to ${words.points(answer.error)} points. `,
      answer.prizes.length > 0 &&
        `Prizes${answer.is_play_money ? ", in play money" : ""}: ${answer.prizes.join(" · ")}.`,
    );
  }

  #drawChart(marked) {
    const { start, start_frame, hands } = this.#answer;
    const { hand } = this.timeline.frames[start_frame].table;
    const points = [{ hand, frame: start_frame, chances: start }, ...hands].map((one) => ({
      number: one.tiebreak ? null : one.hand,
      frame: one.frame,
      values: one.chances.map((chance) => 100 * chance),
    }));
    this.#chart = new Chart(points, {
      label: "Chart of each seat’s chance after each hand. The tables below give the figures.",
      format: (value) => `${value}%`,
      onPick: this.jump,
      focus: this.seat,
      // The worst of a hand lies on top.
      marks: marked
        .toSorted((a, b) => a.cost - b.cost)
        .map(({ frame, grade }) => ({ grade, point: points.findIndex((at) => at.frame > frame) })),
    });
    byId("chance-chart").replaceChildren(this.#chart.element);
  }

  #drawTotals() {
    const { start, hands, cost, luck, others } = this.#answer;
    const totals = {
      Start: words.percent(start[this.seat - 1]),
      Decisions: words.change(-cost),
      Luck: words.change(luck),
      Rivals: words.change(others),
      End: words.percent(hands.at(-1).chances[this.seat - 1]),
    };
    show(
      byId("review-totals"),
      Object.entries(totals).map(([name, figure]) =>
        el("div", {}, el("dt", {}, name), el("dd.number", {}, figure)),
      ),
    );
  }

  #drawMarks(marked) {
    const counts = ["blunder", "mistake", "inaccuracy"].flatMap((grade) => {
      const { length } = marked.filter((decision) => decision.grade === grade);
      return length ? [counted(length, grade).replace("acys", "acies")] : [];
    });
    const whole = counted(this.#answer.decisions.length, "decision");
    show(byId("marks-title"), `${listed(counts) || "No mistakes"} in ${whole}`);
    byId("marks").replaceChildren(
      ...marked.map((decision) =>
        el(
          "li",
          {},
          el(
            "button",
            { type: "button", value: decision.frame },
            el(
              "span.mark-head",
              {},
              words.gradeName(decision),
              el("span", {}, ` ${this.#titleAt(decision.frame)} `),
              el("span.number", {}, words.change(-decision.cost), spoken(" points. ")),
            ),
            el("span.muted", {}, `${words.played(decision)} ${words.better(decision)} `),
            this.#reason(decision),
          ),
        ),
      ),
    );
  }

  /** The replay has moved. @param {number} frame */
  pointAt(frame) {
    this.#frame = frame;
    this.#drawVerdict(this.#decisionAt(frame));
    if (!this.#answer) return;
    for (const button of byId("marks").querySelectorAll("button")) {
      button.ariaCurrent = Number(button.value) === frame ? "true" : null;
    }
    this.#drawChances(this.#answer.hands[this.#chart.pointAt(frame) - 1]);
  }

  #drawChances(hand) {
    const { chances, prizes } = hand ?? { chances: this.#answer.start };
    show(byId("chances-title"), hand ? `${this.#titleAt(hand.frame)}, settled` : "At the start");
    const figures = ["Chance", ...(prizes ? ["Expected prize"] : [])];
    const heads = figures.map((name) => el("th.number", { scope: "col" }, name));
    show(byId("chances-head"), el("tr", {}, el("th", { scope: "col" }, "Player"), heads));
    show(
      byId("chances"),
      this.players.map((player, at) =>
        row(
          { "data-you": player.seat === this.seat },
          el("span.who", {}, swatch(player.seat), playerName(player)),
          words.percent(chances[at]),
          ...(prizes ? [prizes[at]] : []),
        ),
      ),
    );
  }

  #drawVerdict(decision) {
    const form = byId("verdict");
    form.hidden = !this.#answer;
    form.toggleAttribute("data-idle", !decision);
    form.querySelector("button").hidden = !decision;
    if (!decision) {
      const whose = this.seat === this.own_seat ? "your" : "this seat’s";
      return show(byId("verdict-text"), `Step to any of ${whose} turns to see how it was played.`);
    }
    const addressed = (url) => url.replace(/0\/$/, `${decision.seq}/`);
    form.action = addressed(form.dataset.url);
    show(
      byId("verdict-text"),
      decision.grade && words.gradeName(decision),
      ` ${words.played(decision)} ${words.better(decision)} `,
      decision.reason && this.#reason(decision),
      " ",
      el("a", { href: addressed(form.dataset.board), target: "_blank" }, "Every move"),
    );
  }
}
