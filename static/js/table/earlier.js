// Looking back at settled hands without leaving the table.
import { byId, el, show } from "./dom.js";
import { playerName } from "./pieces.js";
import { stakeOf } from "./scene.js";
import { handOf } from "./seat.js";
import { chips, signed } from "./words.js";

function row(name, hands, ...numbers) {
  return el(
    "tr",
    {},
    el("th", { scope: "row" }, el("span.who", {}, name)),
    el(
      "td",
      {},
      el(
        "div.hands",
        {},
        hands.map((hand) => handOf(hand)),
      ),
    ),
    numbers.map((content) => el("td.number", {}, content)),
  );
}

function boxRow(player, box, stack) {
  const notes = [box.secret && "secret", box.insurance > 0 && `insured ${chips(box.insurance)}`];
  const staked = [chips(stakeOf(box)), el("small", {}, notes.filter(Boolean).join(", "))];
  const result = [box.net ? signed(box.net) : "±0", el("small", {}, chips(stack))];
  return row(playerName(player), box.hands, staked, result);
}

/**
 * @param {string} address @param {() => {name: string, bot: boolean}[]} players
 * @returns {() => void} Draws the hand that is shown again.
 */
export function offerEarlierHands(address, players) {
  let hands = [];
  let index = 0;
  const turnTo = (wanted) => {
    index = Math.max(0, Math.min(hands.length - 1, wanted));
    const hand = hands[index];
    show(byId("earlier-name"), hand?.title ?? "No hand has been settled yet.");
    byId("earlier-table").hidden = !hand;
    byId("earlier-back").ariaDisabled = String(index === 0);
    byId("earlier-on").ariaDisabled = String(index >= hands.length - 1);
    if (!hand) return;
    const boxes = hand.boxes.map(
      (box, at) => box && boxRow(players()[at], box, hand.chips[at] ?? 0),
    );
    show(byId("earlier-rows"), row("Dealer", [hand.dealer], "", ""), boxes);
  };
  byId("earlier-back").addEventListener("click", () => turnTo(index - 1));
  byId("earlier-on").addEventListener("click", () => turnTo(index + 1));
  byId("open-earlier").addEventListener("click", async () => {
    show(byId("earlier-name"), "Loading…");
    const answer = await fetch(address)
      .then((response) => response.json())
      .catch(() => ({ error: "The hands could not be loaded. Try again." }));
    hands = answer.hands ?? [];
    turnTo(hands.length - 1);
    if (answer.error) show(byId("earlier-name"), answer.error);
  });
  return () => hands.length > 0 && turnTo(index);
}
