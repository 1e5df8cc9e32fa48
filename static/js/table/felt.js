// Draws a scene into templates/tables/_felt.html, for a live table and for a replay.
import { byId, el, show } from "./dom.js";
import { limitsName, limitsNow, nextLimits } from "./limits.js";
import { boxOf, positions } from "./scene.js";
import { drawSeat, handOf } from "./seat.js";

// By the number of seats, clockwise from the dealer's left. A player's own is turned to the front.
const SLOTS = {
  1: ["front"],
  2: ["right2", "front"],
  3: ["right2", "front", "left2"],
  4: ["right2", "right3", "front", "left2"],
  5: ["right2", "right3", "front", "left3", "left2"],
  6: ["right1", "right2", "right3", "front", "left3", "left2"],
  7: ["right1", "right2", "right3", "front", "left3", "left2", "left1"],
  8: ["right1", "right2", "right3", "right4", "front", "left3", "left2", "left1"],
};
// No more than tables/live/timing.py allows for each card before the next clock starts.
const CARD_MS = { card: 110, swap: 300, dealer_card: 350, dealer_reveals: 450 };

function slotOf(scene, seat) {
  const count = scene.table.seats.length;
  const before = Math.floor(count / 2);
  const front = scene.you?.seat ?? scene.front ?? before + 1;
  return SLOTS[count][(seat - front + before + count) % count];
}

/** When each card that these events deal should land, and how long they take in all. */
export function dealingTimes(events, pace) {
  const delays = new Map();
  let total = 0;
  for (const { kind, seat, hand } of events) {
    if (kind === "card" || kind === "dealer_card") {
      const pile = kind === "card" ? `${seat}/${hand}` : "dealer/0";
      delays.set(pile, [...(delays.get(pile) ?? []), total]);
    }
    if (kind === "dealer_reveals") delays.set("reveal", [total]);
    total += (CARD_MS[kind] ?? 0) * pace;
  }
  return { delays, total };
}

/** New cards fly in one after another. Any other card that changes is turned where it lies. */
function entrances(scene, events, pace) {
  const { delays } = dealingTimes(events, pace);
  return (owner, hand, position) => {
    if (!events.length || !pace) return {};
    const { cards } = owner === "dealer" ? scene.table.dealer : boxOf(scene, owner).hands[hand];
    const delay = delays.get(`${owner}/${hand}`)?.at(position - cards.length);
    if (delay !== undefined) return { motion: "deal", delay };
    return { motion: "turn", delay: delays.get("reveal")?.[0] ?? 0 };
  };
}

function limitsLine(scene) {
  const [bets, next] = [`Bets ${limitsName(limitsNow(scene))}`, nextLimits(scene)];
  return next ? `${bets} before hand ${next.hand}` : bets;
}

/** @param {import("./scene.js").Scene} scene @param {any[]} events What led to it. */
export function drawFelt(scene, events = [], pace = 1) {
  const { table, rules } = scene;
  const entrance = entrances(scene, events, pace);
  const standing = positions(table);
  const { cards, total } = table.dealer;
  const dealer = { cards, total, blackjack: total === 21 && cards.length === 2, ending: "done" };
  show(
    byId("dealer"),
    cards.length > 0 && handOf(dealer, { entrance: (card) => entrance("dealer", 0, card) }),
  );
  show(
    byId("seats"),
    table.seats.map((seat) =>
      drawSeat(scene, seat, {
        slot: slotOf(scene, seat.seat),
        position: standing.get(seat.seat),
        entrance,
      }),
    ),
  );
  show(
    byId("felt-print"),
    el("strong", {}, `Blackjack pays ${rules.blackjack_pays.replace(":", " to ")}`),
    el("span", {}, `Dealer ${rules.hit_soft_17 ? "hits" : "stands on"} soft 17`),
    // A phone has room for three lines. Limits that never change are left to the menu.
    rules.limits_from.length > 0
      ? el("span", { id: "limits" }, limitsLine(scene))
      : rules.insurance && el("span", {}, "Insurance pays 2 to 1"),
  );
}

/** @param {import("./moments.js").Moment[]} moments */
export function drawMoments(moments) {
  show(
    byId("moments"),
    moments.map(({ title, text, tone }) =>
      el("p.moment", { "data-key": title, "data-tone": tone }, el("strong", {}, title), " ", text),
    ),
  );
}
