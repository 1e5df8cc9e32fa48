"""Reasons for a hand that decides, or sets up the last: who is ahead after it, and when.

To win or lose is to win or lose what is staked, with no later double, split or blackjack.
"""

from analysis.amounts import amount_of
from analysis.arrays import Array
from analysis.hand.boxes import read_box
from analysis.hand.odds import WINS, total_of
from analysis.hand.solver import double_offer
from analysis.reasons.stakes import LOSE, PUSH, WIN, Rival, Stake, mark_among, own_stake, rivals_of
from analysis.reasons.wording import sentence
from analysis.stages import Player, Stage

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


def cause(stage: Stage, best: str, played: str) -> str | None:
    assert stage.turn is not None
    if not stage.deciding and stage.last_hand - stage.hand > 1:
        return None
    better, worse = (own_stake(stage, stage.players[stage.turn], move) for move in (best, played))
    rivals = rivals_of(stage)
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
            f"{sentence(best)} {keeps} you {_where(stage, rival)}{condition}{whatever}. "
            f"{sentence(played)} {'does' if certain else 'may'} not{otherwise}."
        )
    return _standing(stage, rivals, best, played) or _doubling_up(stage, rivals, best, played)


def _overtaking(
    stage: Stage, rivals: list[Rival], better: Stake, worse: Stake
) -> tuple[Rival, str, str] | None:
    """The likeliest case in which just one of the moves ends ahead, if that is the better one.

    Gives the rival, and the condition of each move in words.
    """
    for (own, theirs), words in CASES.items():
        rival = mark_among(stage, rivals, theirs)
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


def _where(stage: Stage, rival: Rival) -> str:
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
    rival = mark_among(stage, rivals, PUSH)
    better, worse = (after(stage.players[stage.turn], amount_of(m) or 0) for m in (best, played))
    if not worse <= rival.stake.chips < better:
        return None
    to_answer = rival.name in others and order.index(others[rival.name]) > order.index(stage.turn)
    return (
        f"{sentence(best)} leaves you {_where(stage, rival)} if the dealer has blackjack"
        f"{f' and {rival.name} does not insure' * to_answer}. {sentence(played)} does not."
    )


def _standing(stage: Stage, rivals: list[Rival], best: str, played: str) -> str | None:
    """Against a rival whose cards are all known, standing leaves everything to the dealer."""
    assert stage.turn is not None
    if "stand" not in (best, played) or not stage.deciding:
        return None
    player = stage.players[stage.turn]
    own, rival = own_stake(stage, player, "stand"), mark_among(stage, rivals, WIN)
    if own is None or not own.most or rival != mark_among(stage, rivals, LOSE):
        return None
    if rival.stake.most and rival.stake.endings.sum() > 1:
        return None
    ours, theirs = (
        stake.chips + stake.most * WINS[stake.endings.argmax()] for stake in (own, rival.stake)
    )
    if (ours == theirs).any():
        return None
    leaves = f"Standing on {total_of(read_box(stage.limits, player).cards).points} leaves you"
    ahead, where = ours > theirs, _where(stage, rival)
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
    limits, chips, rival = (
        stage.limits,
        stage.players[stage.turn].chips,
        mark_among(stage, rivals, WIN),
    )
    (better, worse), other = (amount_of(move) or 0 for move in (best, played)), rival.stake
    if not other.most:
        return None

    def doubled(stack: float, bet: float) -> float:
        offer = double_offer(limits, bet, stack - bet)
        return stack + bet + (offer.most if offer else 0)

    where, certain = _where(stage, rival), other.least == other.most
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
        f"{sentence(best)} leaves you {where} {condition}. "
        f"{sentence(played)} {'does' if certain else 'may'} not."
    )
