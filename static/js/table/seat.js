// One seat on the felt: its hands, its stake and its name plate.
import { el, spoken } from "./dom.js";
import { pile, playerName, playingCard } from "./pieces.js";
import { boxOf, hasEnded, isIn, isYou, stackOf, stakeOf } from "./scene.js";
import { chips, counted, EXITS, ordinal, signed } from "./words.js";

const POSITIONS = { leader: "Leader", lowest: "Lowest", behind: "Behind" };
const OUTCOMES = {
  blackjack: "Blackjack",
  win: "Win",
  push: "Push",
  lose: "Lose",
  bust: "Bust",
  surrender: "Surrender",
};

function verdictOf(hand) {
  if (hand.outcome) return hand.outcome;
  if (hand.blackjack && hand.ending) return "blackjack";
  if (hand.total > 21) return "bust";
  return hand.ending === "surrendered" ? "surrender" : null;
}

/** @param {(position: number) => object} entrance How each card arrives. */
export function handOf(hand, { active = false, hole = null, entrance = () => ({}) } = {}) {
  const verdict = verdictOf(hand);
  const soft = hand.soft && hand.total < 21 && !hand.ending;
  const cards = hand.cards.map((card, position) =>
    playingCard(card, { ...entrance(position), hole: position === hole }),
  );
  const { delay = 0 } = entrance(hand.cards.length - 1);
  const total = soft ? `${hand.total - 10}/${hand.total}` : (hand.total ?? "?");
  return el(
    "div.hand",
    { "data-verdict": verdict, "data-doubled": hand.doubled, "aria-current": active && "true" },
    el("span.fan", {}, cards),
    el(
      "span.score",
      { "data-key": hand.cards.length, "--delay": `${delay}ms` },
      el("span.total", {}, spoken("Total "), total),
      (verdict || hand.doubled) && el("span.verdict", {}, OUTCOMES[verdict] ?? "Double"),
    ),
  );
}

function stake(box, step) {
  if (!box || box.bet === 0) return el("div.stake");
  if (box.net !== null) {
    const result = ["lost", "even", "won"][Math.sign(box.net) + 1];
    const attributes = { "data-key": "net", "data-result": result };
    return el("div.stake", attributes, el("b", {}, box.net ? signed(box.net) : "±0"));
  }
  const amount = stakeOf(box);
  return el(
    "div.stake",
    { "data-key": "bet", "data-secret": box.secret },
    pile(box.secret ? null : amount, step),
    spoken(box.secret && amount ? "Secret Bet " : "Bet "),
    el("b", {}, amount === null ? "Secret" : chips(amount)),
  );
}

function token(count, name, kind) {
  const label = `Holds ${counted(count, name)}`;
  const attributes = { role: "img", "aria-label": label, title: label, "data-kind": kind };
  return count > 0 && el("span.token", attributes, name[0], count > 1 && count);
}

/** What to say in the place of cards. */
function remark(scene, seat) {
  if (!isIn(scene, seat.seat)) return EXITS[seat.out][0];
  if (scene.table.tiebreak && seat.tiebreak_chips === null) return "Not in the tie";
  return null;
}

function tag(scene, seat, position) {
  if (seat.place)
    return el(
      "span.tag",
      { "data-kind": seat.place === 1 ? "leader" : "place" },
      ordinal(seat.place),
    );
  const away = scene.sitting_out.includes(seat.seat) || seat.absent;
  return [
    away && !seat.out && el("span.tag", { "data-kind": "away" }, "Away"),
    position && el("span.tag", { "data-kind": position }, POSITIONS[position]),
  ];
}

function plate(scene, seat, { position, turn }) {
  const button = scene.table.button === seat.seat && !hasEnded(scene);
  const label = "Button: bets first";
  return el(
    "div.plate",
    {},
    el("div.who", {}, playerName(scene.players[seat.seat - 1]), tag(scene, seat, position)),
    el(
      "div.holds",
      {},
      el("b.chips", {}, chips(stackOf(seat)), spoken(stackOf(seat) === 1 ? " chip" : " chips")),
      !seat.out && token(seat.secret_bets, "Secret Bet", "secret"),
      !seat.out && token(seat.power_chips, "Power Chip", "power"),
    ),
    el(
      "span.marks",
      {},
      turn && el("span.seconds", { "data-seconds": true, "aria-hidden": "true" }),
      button &&
        el(
          "span.puck",
          { role: "img", "aria-label": label, title: label, "data-key": "puck" },
          "B",
        ),
    ),
  );
}

/**
 * @param {import("./scene.js").Scene} scene
 * @param {{slot: string, position?: string, entrance: Function}} placing
 */
export function drawSeat(scene, seat, { slot, position, entrance }) {
  const box = boxOf(scene, seat.seat);
  const turn = !hasEnded(scene) && scene.table.turn?.seat === seat.seat ? scene.table.turn : null;
  const hands = (box?.hands ?? []).map((hand, index, all) =>
    handOf(hand, {
      active: all.length > 1 && turn?.hand === index,
      hole: index === 0 ? box.hole : null,
      entrance: (card) => entrance(seat.seat, index, card),
    }),
  );
  const you = isYou(scene, seat.seat);
  const note = !hands.length && remark(scene, seat);
  return el(
    "li.seat",
    {
      "data-seat": seat.seat,
      "data-slot": slot,
      "data-you": you,
      "data-turn": Boolean(turn),
      "data-out": !isIn(scene, seat.seat),
    },
    spoken(`Seat ${seat.seat}${you ? ", you" : ""}${turn ? ", to play" : ""}`),
    plate(scene, seat, { position, turn }),
    stake(box, scene.rules.bet_step),
    el(
      "div.hands",
      {
        "data-count": hands.length,
        "data-split": hands.length > 1,
        "data-key": `${scene.table.hand}`,
      },
      hands,
      box?.preview &&
        !you &&
        el(
          "span.aside",
          { "data-key": "preview" },
          "Next",
          playingCard(box.preview, { hole: true }),
        ),
      box?.insurance > 0 && el("span.aside", {}, `Insured ${chips(box.insurance)}`),
      note && el("span.remark", {}, note),
    ),
  );
}
