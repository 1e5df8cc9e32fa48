"""Where somebody sits, found by name. It works before the start, when nobody has a number."""

from datetime import datetime
from typing import NamedTuple

from django.contrib.humanize.templatetags.humanize import ordinal
from django.db.models.functions import Length

from accounts.models import User
from bracket.models import Berth, Entrant, Session
from bracket.rounds.player_standing import NOT_SEATED_YET, Standing, Verdict
from tournaments.events import structure, terms
from tournaments.models import Event
from tournaments.views.spectating import following
from tournaments.views.spectating.leaderboard import Score
from tournaments.views.spectating.overview import Overview


class Whereabouts(NamedTuple):
    """Whatever is not known yet is empty."""

    advice: str
    round: str = ""
    session: str = ""
    at: datetime | None = None
    table: str = ""
    seat: int | None = None
    is_called: bool = False


class Found(NamedTuple):
    user: User
    number: int  # 0 until they have joined the field
    attempt: int
    where: Whereabouts


def find(overview: Overview, text: str) -> tuple[list[Found], bool]:
    """The first few with that in their name, and whether there are more."""
    if not text:
        return [], False
    named = following.named(terms.entrants(overview.event), text)
    listed = named.select_related("user", "session", "card", "entry")
    entrants = list(listed.order_by(Length("user__name"), "pk")[: following.MOST_FOUND + 1])
    keys = [one.pk for one in entrants]
    verdicts = overview.judge.of_entrants(Entrant.objects.filter(pk__in=keys))
    at_tables = Berth.objects.filter(entrant__in=keys, match__finished=False).order_by("pk")
    berths = {one.entrant_id: one for one in at_tables.select_related("match__session")}
    board = overview.leaderboard
    scores = board.of([one.number for one in entrants]) if board and not board.is_over else {}
    found = []
    for one in entrants[: following.MOST_FOUND]:
        verdict, berth = verdicts[one.pk], berths.get(one.pk)
        if berth and verdict.standing is Standing.PLAYING:
            where, attempt = _at_a_table(overview, berth), berth.attempt or 1
        elif _is_to_be_seated(overview, one, verdict):
            where, attempt = _before_their_table(overview, one), one.attempts
        elif verdict.standing is Standing.ON_THE_BOARD and one.number in scores:
            where, attempt = _on_the_board(overview, scores[one.number]), 1
        elif overview.event.status == Event.Status.FINISHED and one.entry.place:
            where, attempt = Whereabouts(f"Finished {ordinal(one.entry.place)}."), 1
        else:
            where, attempt = _between_tables(verdict), 1
        found.append(Found(one.user, one.number, attempt, where))
    return found, len(entrants) > following.MOST_FOUND


def _at_a_table(overview: Overview, berth: Berth) -> Whereabouts:
    round_, session = overview.by_id[berth.round_id], berth.match.session
    takes_turns = round_.has_sessions or bool(session.playoff)
    is_called = session.is_undealt and (not takes_turns or session in overview.programme.called)
    if is_called:
        advice = "Please take your seat now."
    elif session.is_undealt:
        advice = "Wait to be called: an earlier session has the tables."
    else:
        advice = "This table is playing now."
    return Whereabouts(
        advice,
        round_.title,
        str(session) if takes_turns else "",
        session.starts_at if session.is_undealt else None,
        overview.table_name(berth.match.spot),
        berth.seat,
        is_called,
    )


def _is_to_be_seated(overview: Overview, entrant: Entrant, verdict: Verdict) -> bool:
    if verdict.standing is not Standing.NOT_CHECKED_IN:
        return verdict.standing in NOT_SEATED_YET
    event = overview.event
    may_come_late = entrant.session_id or (structure.has_heats(event) and event.on_sale)
    return not event.has_ended and bool(may_come_late or not event.has_begun)


def _before_their_table(overview: Overview, entrant: Entrant) -> Whereabouts:
    event, session, card = overview.event, entrant.session, entrant.card
    if not structure.is_sold(event):
        session = card = None
    starts_at = (session and session.starts_at) or (None if event.has_begun else event.starts_at)
    if session and structure.has_heats(event) and session.number > (event.tables_at_once or 1):
        starts_at = None  # It follows the first heats, whenever they end.
    where = Whereabouts("", session=str(session or ""), at=starts_at)
    if event.dealing.has_desk and not entrant.checked_in:
        return where._replace(advice="Check in at the desk to get a seat.")
    if session is None:
        return where._replace(advice="Tables are drawn as play starts.")
    if card is None:
        return where._replace(advice=f"{_waits_for(overview, session)} Tables are drawn then.")
    return where._replace(
        advice=f"{_waits_for(overview, session)} Look again when it is called: seats can change.",
        table=overview.table_name(session.first_spot + card.table - 1),
        seat=card.seat,
    )


def _waits_for(overview: Overview, session: Session) -> str:
    if not structure.has_heats(overview.event):
        return "The session is seated at its time."
    filling = overview.programme.filling
    if filling and filling.session == session:
        return f"The session {filling.fullness.lower()}, and starts once it is full."
    return "The session starts when a table is free."


def _on_the_board(overview: Overview, score: Score) -> Whereabouts:
    rank = f"{'equal ' * score.is_shared}{ordinal(score.rank)}"
    advice = f"No seat now: on the leaderboard, {rank} with {score.chips}."
    if not score.state and overview.score_to_beat:
        advice += f" The score to beat is {overview.score_to_beat}."
    return Whereabouts(advice)


def _between_tables(verdict: Verdict) -> Whereabouts:
    round_, standing = verdict.round, verdict.standing
    if round_ and standing in (Standing.GOES_ON, Standing.WILDCARD_GAME):
        advice = "Goes on. Tables are drawn as that round begins."
        return Whereabouts(advice, round_.title, at=round_.starts_at)
    if standing is Standing.MISSED:
        return Whereabouts("Missed their session. Please ask the staff.")
    return Whereabouts(f"No seat now: {standing.label}.")
