// The player's controls, in templates/tables/_controls.html.
import {
  allInQuestion,
  handInPlay,
  holdsSeat,
  isAllIn,
  isSittingOut,
  isYourTurn,
  modeOf,
  NO_CHOICE,
  promptFor,
  termsFor,
} from "./decisions.js";
import { byId, el, isShown, show } from "./dom.js";
import { playingCard } from "./pieces.js";
import { boxOf, seatOf } from "./scene.js";
import { recall, remember } from "./storage.js";
import { isTyping } from "./typing.js";
import { Wager } from "./wager.js";
import { chips, EXITS } from "./words.js";

// A second tap this soon after the first was not aimed at the buttons that have appeared since.
const DOUBLE_TAP_MS = 350;
const BEFORE_YES_MS = 500;
const VERBS = { bet: "Bet", insure: "Insure", double: "Double" };
const SPECIAL_WORDS = { bet: "secret", double: "power" };

export class Controls {
  /** @type {import("./scene.js").Scene | null} */
  #scene = null;
  #root = byId("controls");
  #wager = new Wager(() => this.cancelQueuedBet());
  #bets = { lastBet: null, betsMade: 0 };
  #opened = null; // "double" or "swap", while its details are being chosen
  #question = null; // a move that waits for a yes
  #queued = false; // the bet in the form goes out as soon as the turn comes
  #swaps = false; // the viewer has had a Power Chip at this table
  #sent = false;
  #live = false;
  #guard = 0;

  /** @param {(message: object) => boolean} send @param {{code: string, pace: number}} page */
  constructor(send, { code, pace }) {
    this.send = send;
    this.pace = pace;
    this.code = code;
    const last = recall("last-bet");
    if (last?.code === code) this.#bets.lastBet = last.amount;
    this.#root.addEventListener("click", (event) => this.#clicked(event));
    byId("wager").addEventListener("submit", (event) => event.preventDefault());
  }

  get mode() {
    return this.#question ? "confirm" : (this.#opened ?? modeOf(this.#scene));
  }

  get wager() {
    return this.#wager;
  }

  /** @param {import("./scene.js").Scene} scene @param {boolean} moved False if only a flag changed. */
  update(scene, moved) {
    const before = this.#scene;
    this.#scene = scene;
    if (moved) this.#opened = this.#question = null;
    if (moved || !isYourTurn(scene)) this.#sent = false;
    if (isSittingOut(scene) || !holdsSeat(scene)) this.#queued = false;
    this.#draw();
    if (!isYourTurn(scene)) return;
    if (this.#queued && scene.you.options.bet) this.#placeQueuedBet();
    else if (moved || !isYourTurn(before)) this.#takeFocus();
  }

  /** The viewer's bet was placed, from this tab or any other way. @param {number} amount */
  noteBet(amount) {
    this.#bets = { lastBet: amount, betsMade: this.#bets.betsMade + 1 };
    remember("last-bet", { code: this.code, amount });
    this.#queued = false;
  }

  /** @param {boolean} live */
  setLive(live) {
    this.#live = live;
    if (!live) this.#queued = false;
    if (this.#scene) this.#draw();
  }

  cancelQueuedBet() {
    this.#queued = false;
    this.#draw();
  }

  /** What the player was about to tap has gone, and the controls may lie beneath it. */
  ignoreNextTap() {
    if (this.#scene) this.#holdOff();
  }

  refused() {
    this.#sent = false;
    if (this.#scene) this.#draw();
  }

  #clicked(event) {
    const button = event.target.closest("[data-act]");
    if (!button || button.ariaDisabled === "true" || event.detail > 1) return;
    const { act } = button.dataset;
    if (act === "preset") this.#preset(Number(button.value));
    else if (act === "wager") this.#submitWager();
    else if (act === "back") this.#open(null);
    else if (act === "yes") this.#move(this.#question.move);
    else if (act === "sit_in") this.send({ type: "sit_in" });
    else this.#play(act);
  }

  #play(move) {
    const { options, seat } = this.#scene.you;
    const { bet } = boxOf(this.#scene, seat);
    if (move === "swap") this.#open("swap");
    else if (move === "surrender") {
      this.#ask(move, `Give up this hand and lose ${chips(bet / 2)}?`, "Yes, surrender");
    } else if (move === "split") this.#stake(move, bet);
    else if (move !== "double") this.#move(move);
    else if (options.double.power || options.double.min < options.double.max) this.#open("double");
    else this.#stake(move, options.double.max);
  }

  #preset(amount) {
    this.#wager.set(amount);
    // "All in" needs a yes anyway, so it goes straight to the question.
    const allIn = isAllIn(this.#scene, amount) && amount > this.#wager.terms.min;
    if (allIn && isYourTurn(this.#scene)) this.#submitWager();
  }

  #submitWager() {
    const { amount, special, problem, terms } = this.#wager;
    if (problem) return;
    if (!isYourTurn(this.#scene)) {
      this.#queued = !this.#queued;
      return this.#draw();
    }
    const move = [this.mode, amount, special && SPECIAL_WORDS[this.mode]].filter(Boolean).join(" ");
    const unavoidable = this.mode === "bet" && amount === terms.min;
    if (unavoidable) this.#move(move);
    else this.#stake(move, amount);
  }

  #placeQueuedBet() {
    this.cancelQueuedBet();
    this.#submitWager();
  }

  #stake(move, amount) {
    if (!isAllIn(this.#scene, amount)) return this.#move(move);
    this.#ask(move, allInQuestion(this.#scene, move, amount), "Yes, all in");
  }

  #ask(move, text, yes) {
    this.#question = { move };
    show(byId("question"), text);
    show(byId("yes-name"), yes);
    this.#holdOff(BEFORE_YES_MS);
    this.#takeFocus(byId("question"));
  }

  #open(panel) {
    if (this.#question) this.#question = null;
    else this.#opened = panel;
    this.#holdOff();
    this.#takeFocus();
  }

  #move(move) {
    this.#sent = this.send({ type: "move", seq: this.#scene.seq, move });
    this.#holdOff();
  }

  #holdOff(milliseconds = DOUBLE_TAP_MS) {
    clearTimeout(this.#guard);
    this.#guard = setTimeout(
      () => {
        this.#guard = 0;
        this.#draw();
      },
      this.pace ? milliseconds : 0,
    );
    this.#draw();
  }

  /** Focus goes to words and never to a button, where a stray Enter would make a move. */
  #takeFocus(target = byId("prompt")) {
    const active = document.activeElement;
    if (isTyping() || (active.matches("input:not([type=checkbox])") && isShown(active))) return;
    target.focus({ preventScroll: true });
    this.#root.closest(".table-main").scrollIntoView({ block: "end" });
  }

  #draw() {
    const scene = this.#scene;
    const { mode } = this;
    const turn = isYourTurn(scene);
    const ready = this.#live && !this.#sent && !this.#guard;
    const options = turn ? scene.you.options : {};
    const priced = mode === "bet" || (mode in VERBS && mode in (scene.you?.options ?? {}));
    Object.assign(this.#root.dataset, { mode, turn, ready });
    show(byId("prompt"), mode === "confirm" ? "Your turn: are you sure?" : promptFor(mode, scene));
    for (const part of this.#root.querySelectorAll("[data-modes]")) {
      part.hidden = !part.dataset.modes.split(" ").includes(mode);
    }
    byId("wager-submit").hidden = !priced;
    if (priced) this.#drawWager(mode, turn);
    else this.#wager.withdraw();
    const fixed = priced && this.#wager.terms.min === this.#wager.terms.max;
    show(byId("wager-note"), (fixed || !priced) && NO_CHOICE[mode]);
    this.#drawDetails(mode);
    for (const button of this.#root.querySelectorAll("[data-act]")) {
      const { act } = button.dataset;
      const offered = "option" in button.dataset ? act.split(" ")[0] in options : true;
      const valid = act !== "wager" || (priced && !this.#wager.problem);
      button.disabled = !offered;
      button.ariaDisabled = String(!(ready && valid));
    }
  }

  #drawWager(mode, turn) {
    this.#wager.offer(termsFor(mode, this.#scene, this.#bets));
    const { amount, problem } = this.#wager;
    const now = `${VERBS[mode]} ${chips(amount)}`;
    const later = this.#queued ? `✓ ${chips(amount)} on my turn` : `${now} on my turn`;
    show(byId("wager-name"), problem ?? (turn ? now : later));
    byId("wager-submit").ariaPressed = turn ? null : String(this.#queued);
  }

  #drawDetails(mode) {
    const { you, rules } = this.#scene;
    // The button stays once a bought Power Chip is spent, so that the others do not move.
    this.#swaps ||= Boolean(
      rules.power_chips || (you && seatOf(this.#scene, you.seat).power_chips),
    );
    byId("swap").hidden = !this.#swaps;
    byId("surrender").hidden = !rules.surrender;
    if (mode === "away") {
      const { absent } = seatOf(this.#scene, you.seat);
      show(byId("away-since"), absent ? "You are sitting out." : "You sit out from the next hand.");
    }
    if (mode === "out") {
      show(byId("out-reason"), `${EXITS[seatOf(this.#scene, you.seat).out][1]}.`);
    }
    const cards = mode === "swap" ? handInPlay(this.#scene).cards : [];
    const choices = cards.map((card, index) => {
      const attributes = {
        type: "button",
        "data-act": `swap ${index + 1}`,
        "aria-keyshortcuts": index + 1,
      };
      return el(
        "button.button",
        attributes,
        playingCard(card),
        el("kbd", { "aria-hidden": "true" }, index + 1),
      );
    });
    show(byId("swap-cards"), choices);
    show(
      byId("preview-card"),
      mode === "preview" && playingCard(boxOf(this.#scene, you.seat).preview),
    );
  }
}
