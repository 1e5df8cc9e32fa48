"""Why one move was better than another, in a sentence that the position's arithmetic bears out.

To win or lose is to win or lose what is staked, with no later double, split or blackjack. Where
no such simple cause tells the two moves apart, the sentence only states their chances.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from analysis.amounts import amount_of, kind_of
from analysis.arrays import Array
from analysis.hand.boxes import blackjack_pays, read_box
from analysis.hand.odds import ENDINGS, WINS, endings_after, total_of
from analysis.hand.solver import double_offer
from analysis.stages import Player, Price, Stage
from blackjack.chips import as_text

WIN, PUSH, LOSE = 1, 0, -1
# The mover's result and the rival's, likeliest first.
CASES = {
    (LOSE, LOSE): "if you both lose",
    (WIN, WIN): "if you both win",
    (WIN, LOSE): "if you win and {rival} loses",
    (LOSE, WIN): "even if you lose and {rival} wins",
    (PUSH, LOSE): "if you push and {rival} loses",
    (LOSE, PUSH): "if you lose and {rival} pushes",
    (WIN, PUSH): "if you win and {rival} pushes",
}
OWN_CASES = {WIN: "if you win", LOSE: "if you lose", PUSH: "if you push"}
RIVALS_CASES = {WIN: " even if {rival} wins", LOSE: " if {rival} loses", PUSH: " if {rival} pushes"}
FINAL_NAMES = ("17", "18", "19", "20", "21")
ANY_ENDING = np.ones(ENDINGS, bool)


class Stake(NamedTuple):
    """A stack, and what rides on the dealer."""

    chips: float
    least: float  # A bet that is hidden, or still to come, is known only to lie between these.
    most: float
    endings: Array = ANY_ENDING  # those that the cards can still come to

    def at_best(self, result: int) -> float:
        return self.chips + result * (self.most if result == WIN else self.least)

    def finals(self, result: int) -> Array:
        """The dealer's finals against which this result can come about."""
        return (WINS[self.endings] == result).any(axis=0) | (self.most == 0)


class Rival(NamedTuple):
    name: str
    stake: Stake
    before: float = 0  # their stack as the hand started


def explain(stage: Stage, best: str, played: str, prices: Mapping[str, Price]) -> str:
    return (
        _secrecy(stage, best, played, prices)
        or cause(stage, best, played)
        or _chances(best, played, prices)
    )


def cause(stage: Stage, best: str, played: str) -> str | None:
    """Only when this hand decides, or sets up the last, is being ahead after it the point."""
    assert stage.turn is not None
    if not stage.deciding and stage.last_hand - stage.hand > 1:
        return None
    better, worse = (_own_stake(stage, stage.players[stage.turn], move) for move in (best, played))
    rivals = _rivals(stage)
    if better is None or worse is None or rivals is None:
        return None
    if stage.phase == "insurance" and (reason := _dealers_blackjack(stage, best, played)):
        return reason
    found = _overtaking(stage, rivals, better, worse)
    if found:
        rival, condition, otherwise = found
        condition, certain = (
            condition.format(rival=rival.name),
            rival.stake.least == rival.stake.most,
        )
        keeps = "keeps" if stage.players[stage.turn].chips > rival.before else "puts"
        whatever = "" if certain else ", whatever they bet"
        if stage.phase == "insurance":
            whatever = ", when the dealer has no blackjack"
        return (
            f"{_sentence(best)} {keeps} you {_ahead(stage, rival)}{condition}{whatever}. "
            f"{_sentence(played)} {'does' if certain else 'may'} not{otherwise}."
        )
    return _standing(stage, rivals, best, played) or _doubling_up(stage, rivals, best, played)


def _own_stake(stage: Stage, player: Player, move: str) -> Stake | None:
    word, amount = move.split()[0], amount_of(move) or 0
    if word == "bet":
        return Stake(player.chips, amount, amount)
    box = read_box(stage.limits, player)
    if box.finished or box.waiting or box.previewing:
        return None
    chips, total = player.chips + box.banked - amount * (word == "insure"), total_of(box.cards)
    if word == "surrender":
        return Stake(chips - box.bet / 2, 0, 0)
    if box.as_dealt and total.points == 21 and word != "double":
        return Stake(chips + box.bet * blackjack_pays(stage.rules), 0, 0)
    staked = box.bet + {"double": amount, "split": box.bet}.get(word, 0)
    cards = {"stand": 0, "double": 1}.get(word)
    endings = ANY_ENDING if cards is None else endings_after(total, cards) > 0
    return Stake(chips, staked, staked, endings)


def _rivals(stage: Stage) -> list[Rival] | None:
    """None if a split or a Secret Bet in play leaves nothing simple to say."""
    if stage.score is not None:
        return [Rival("the score to beat", Stake(stage.score, 0, 0), stage.score)]
    rivals = []
    for row, player in enumerate(stage.players):
        if row != stage.turn:
            stake = _rivals_stake(stage, row, player)
            if stake is None:
                return None
            rivals.append(Rival(f"seat {player.seat}", stake, player.chips))
    return rivals or None


def _rivals_stake(stage: Stage, row: int, player: Player) -> Stake | None:
    view, offer = player.box, stage.bet_offer(row)
    if view is None:
        return Stake(max(player.chips - stage.rules.late_penalty, 0), 0, 0)
    if stage.phase == "betting":
        known = view["bet"] or player.absent * offer.least
        return Stake(player.chips, known or offer.least, known or offer.most)
    if view["bet"] is None or len(view["hands"]) > 1:
        return None
    box, holding = read_box(stage.limits, player), view["hands"][0]
    chips = player.chips + box.banked
    if holding["blackjack"] and box.cards:
        return Stake(chips + box.bet * blackjack_pays(stage.rules), 0, 0)
    if box.cards:
        return Stake(chips, box.bet, box.bet)
    if not box.finished:
        return Stake(chips, 0, 0)
    staked, cards, unseen = box.finished[0]
    if not unseen and total_of(cards).points > 21:
        return Stake(chips - staked, 0, 0)
    return Stake(chips, staked, staked, endings_after(total_of(cards), unseen) > 0)


def _mark(stage: Stage, rivals: list[Rival], result: int) -> Rival:
    """The one to be ahead of, if they all have this result."""
    order = sorted(rivals, key=lambda rival: -rival.stake.at_best(result))
    return order[-1 if stage.takes_lowest else min(stage.cut, len(order)) - 1]


def _overtaking(
    stage: Stage, rivals: list[Rival], better: Stake, worse: Stake
) -> tuple[Rival, str, str] | None:
    """The likeliest case in which just one of the moves ends ahead, if that is the better one.

    Gives the rival, and the condition of each move in words.
    """
    for (own, theirs), words in CASES.items():
        rival = _mark(stage, rivals, theirs)
        other = rival.stake
        if not all((stake.finals(own) & other.finals(theirs)).any() for stake in (better, worse)):
            continue
        ahead = [stake.at_best(own) > other.at_best(theirs) for stake in (better, worse)]
        if ahead[0] == ahead[1]:
            continue
        if ahead[1]:
            return None
        if not other.most:
            words = OWN_CASES[own]
        if not better.most:
            # The better move has fixed the stack, so the mover's result is the other move's.
            return (
                rival,
                RIVALS_CASES[theirs] * bool(other.most),
                f" {OWN_CASES[own]}" * bool(worse.most),
            )
        return rival, f" {words}", ""
    return None


def _ahead(stage: Stage, rival: Rival) -> str:
    alone = len(stage.players) == 2 and stage.score is None
    return "ahead" if alone else f"ahead of {rival.name}"


def _dealers_blackjack(stage: Stage, best: str, played: str) -> str | None:
    assert stage.turn is not None

    def after(player: Player, insurance: float) -> float:
        if player.box is None:
            return max(player.chips - stage.rules.late_penalty, 0)
        lost = 0 if player.box["hands"][0]["blackjack"] else player.box["bet"] or 0
        return player.chips - lost + 2 * (insurance or player.box["insurance"] or 0)

    order = stage.playing_order
    others = {f"seat {stage.players[row].seat}": row for row in order if row != stage.turn}
    rivals = [
        Rival(name, Stake(after(stage.players[row], 0), 0, 0)) for name, row in others.items()
    ]
    if stage.score is not None:
        rivals = [Rival("the score to beat", Stake(stage.score, 0, 0))]
    rival = _mark(stage, rivals, PUSH)
    better, worse = (after(stage.players[stage.turn], amount_of(m) or 0) for m in (best, played))
    if not worse <= rival.stake.chips < better:
        return None
    to_answer = rival.name in others and order.index(others[rival.name]) > order.index(stage.turn)
    return (
        f"{_sentence(best)} leaves you {_ahead(stage, rival)} if the dealer has blackjack"
        f"{f' and {rival.name} does not insure' * to_answer}. {_sentence(played)} does not."
    )


def _standing(stage: Stage, rivals: list[Rival], best: str, played: str) -> str | None:
    """Against a rival whose cards are all known, standing leaves everything to the dealer."""
    assert stage.turn is not None
    if "stand" not in (best, played) or not stage.deciding:
        return None
    player = stage.players[stage.turn]
    own, rival = _own_stake(stage, player, "stand"), _mark(stage, rivals, WIN)
    if own is None or not own.most or rival != _mark(stage, rivals, LOSE):
        return None
    if rival.stake.most and rival.stake.endings.sum() > 1:
        return None
    ours, theirs = (
        stake.chips + stake.most * WINS[stake.endings.argmax()] for stake in (own, rival.stake)
    )
    if (ours == theirs).any():
        return None
    leaves = f"Standing on {total_of(read_box(stage.limits, player).cards).points} leaves you"
    ahead, where = ours > theirs, _ahead(stage, rival)
    if played == "stand" and not ahead.any():
        return f"{leaves} behind {rival.name} whatever the dealer draws."
    if played == "stand" and ahead.sum() <= 3:
        return f"{leaves} {where} only if the dealer {_ends(ahead)}."
    if best == "stand" and ahead.all():
        return f"{leaves} {where} whatever the dealer draws."
    if best == "stand" and ahead.sum() >= 3:
        return f"{leaves} {where} unless the dealer {_ends(~ahead)}."
    return None


def _ends(finals: Array) -> str:
    totals = [name for name, chosen in zip(FINAL_NAMES, finals, strict=False) if chosen]
    makes = " or ".join(filter(None, [", ".join(totals[:-1]), *totals[-1:]]))
    return " or ".join(filter(None, ["busts" * bool(finals[-1]), makes and f"makes {makes}"]))


def _doubling_up(stage: Stage, rivals: list[Rival], best: str, played: str) -> str | None:
    """Bets that differ only once somebody doubles."""
    assert stage.turn is not None
    if stage.phase != "betting" or not stage.deciding:
        return None
    limits, chips, rival = stage.limits, stage.players[stage.turn].chips, _mark(stage, rivals, WIN)
    (better, worse), other = (amount_of(move) or 0 for move in (best, played)), rival.stake
    if not other.most:
        return None

    def doubled(stack: float, bet: float) -> float:
        offer = double_offer(limits, bet, stack - bet)
        return stack + bet + (offer.most if offer else 0)

    where, certain = _ahead(stage, rival), other.least == other.most
    ceiling = doubled(other.chips, other.most)
    if certain and other.at_best(WIN) < ceiling and chips + worse <= ceiling < chips + better:
        condition = f"if you win, even if {rival.name} doubles and wins"
    elif chips + better <= other.at_best(WIN) and doubled(chips, worse) <= other.at_best(
        WIN
    ) < doubled(chips, better):
        condition = f"if you double and you both win{', whatever they bet' * (not certain)}"
    else:
        return None
    return (
        f"{_sentence(best)} leaves you {where} {condition}. "
        f"{_sentence(played)} {'does' if certain else 'may'} not."
    )


def _secrecy(stage: Stage, best: str, played: str, prices: Mapping[str, Price]) -> str | None:
    if kind_of(best) != "bet secret" or kind_of(played) != "bet":
        return None
    hiding = prices[best].chance - prices[best.removesuffix(" secret")].chance
    if (
        stage.turn == stage.betting_order[-1]
        or 2 * hiding < prices[best].chance - prices[played].chance
    ):
        return None
    figures = _chances(best, played, prices)
    return f"Whoever bets after you can answer a bet that they see. {figures}"


def _chances(best: str, played: str, prices: Mapping[str, Price]) -> str:
    better, worse = (f"{prices[move].chance:.0%}" for move in (best, played))
    article = "an" if better.startswith("8") or better in ("11%", "18%") else "a"
    gives = f"{_sentence(best)} gives you {article} {better} chance"
    return f"{gives}, against {worse} for {_doing(played)}."


def _sentence(move: str) -> str:
    words = _doing(move)
    return words[0].upper() + words[1:]


def _doing(move: str) -> str:
    amount = as_text(round(2 * (amount_of(move) or 0)))
    return {
        "bet": f"betting {amount}",
        "bet secret": f"betting {amount} in secret",
        "insure": f"insuring for {amount}",
        "decline": "declining insurance",
        "hit": "hitting",
        "stand": "standing",
        "double": f"doubling for {amount}",
        "double power": f"doubling for {amount} with a Power Chip",
        "split": "splitting",
        "surrender": "surrendering",
        "keep": "keeping the card",
        "redraw": "redrawing",
    }.get(kind_of(move), f"swapping card {move.split()[-1]}")
