"""Orders about a round's sessions, and the end of sales (E1, E4)."""

from blackjack.wording import counted
from bracket.models import Round, Session
from bracket.rounds import progress, sessions
from core import clock
from core.errors import NotAllowedError
from tournaments.entries import reservations
from tournaments.events import structure, terms
from tournaments.models import Event
from tournaments.running import agenda, chores, rounds, sales
from tournaments.running.orders.order import Answers, Order, Target, require


def next_to_start(event: Event, round_: Round) -> Session | None:
    """One that is called to its tables; or else the first that has players and could be seated."""
    if called := sessions.called(round_):
        return called[0]
    if not round_.is_sold:
        return None
    waiting = agenda.players_waiting(event, round_)
    if ready := next((session for session, players in waiting.items() if players), None):
        return ready
    is_idle = not (event.on_sale or round_.matches.filter(finished=False).exists())
    return agenda.first_awaited(round_) if is_idle else None


def start(event: Event, session: Session) -> Order:
    """Its next step: being seated, or being dealt."""
    round_ = progress.current_round(event.bracket)
    in_play = round_ and round_.status in (Round.Status.SEATED, Round.Status.PLAYING)
    require(in_play and session.round == round_, f"{session} is not of the round being played.")
    chores.check_done(event, Event.Chore.FIELD, Event.Chore.SEATING)
    require(session.is_undealt, f"{session} has already started.")
    return _start_dealing(event, session) if session.is_seated else _seat(event, session)


def _seat(event: Event, session: Session) -> Order:
    round_ = session.of_round
    players = agenda.players_waiting(event, round_)[session]
    if not players and session == next_to_start(event, round_):
        return _pass_over(event, session)
    require(players, f"Nobody is here for session {session.number}.")
    if structure.has_heats(event):
        require(sessions.free_spot(round_, session.first_spot), "Every table is in use.")
    effect = [f"{counted(players, 'player is', 'players are')} seated."]
    if absent := session.entrants.count() - players:
        effect.append(
            f"{counted(absent, 'is', 'are')} not here, and will miss it. "
            "You can then give each another session, or a refund."
        )
    if players <= round_.advance:
        effect.append("No more are here than go on from a table, so it is a bye.")
    if _ends_sales(event, session):
        effect.append("It is the last session, so sales end, and the plan and prizes are fixed.")
    if early := event.dealing.runs_by_the_clock and session.starts_at is not None:
        effect.append("Players who expect the announced time may miss hands.")
    elif session.starts_at and session.starts_at > clock.now():
        effect.insert(
            0, f"It is early: its time is {session.starts_at.astimezone(event.zone):%H:%M}."
        )

    def carry_out(answers: Answers) -> None:
        sales.seat(event, session)

    name = f"session {session.number}"
    return Order(f"Seat {name}", f"Seated {name}", effect, carry_out, drastic=early)


def _pass_over(event: Event, session: Session) -> Order:
    name, booked = f"session {session.number}", session.entrants.count()
    effect = [
        f"{counted(booked, 'player has', 'players have')} paid for it, and none has checked in.",
        "They miss it, and it is not played. You can then give each a refund.",
    ]

    def carry_out(answers: Answers) -> None:
        sales.seat(event, session)

    return Order(f"Go on without {name}", f"Went on without {name}", effect, carry_out)


def _ends_sales(event: Event, session: Session) -> bool:
    others = session.of_round.sessions.filter(status=Session.Status.WAITING).exclude(pk=session.pk)
    is_last = bool(structure.fixed_sessions(event)) and not others.exists()
    return is_last and event.on_sale and event.sales_end_at is None


def _start_dealing(event: Event, session: Session) -> Order:
    round_ = session.of_round
    if busy := sessions.in_the_way(session):
        raise NotAllowedError(
            f"Table {busy[0].table_name} is still dealing {str(busy[0].session).lower()}. "
            "Post its result first."
        )
    named = round_.has_sessions or session.playoff
    name = f"{'the ' * bool(session.playoff)}{str(session).lower()}" if named else f"the {round_}"
    effect = ["From here on, correcting an earlier result may reopen this round."]
    if round_.number == 1:
        effect = ["Its seats are fixed: nobody else can join it or be moved."]

    def carry_out(answers: Answers) -> None:
        rounds.start_session(event, session)

    return Order(f"Start dealing {name}", f"Started {name}", effect, carry_out, False)


def end_sales(target: Target) -> Order:
    event = target.event
    require(event.on_sale, "Nothing is on sale now.")
    chores.check_done(event, Event.Chore.FIELD, Event.Chore.SEATING)
    effect = [
        "No more entries or re-entries are sold. Those that were sold are still played.",
        "The later rounds and the prizes are fixed. This cannot be undone.",
    ]
    if unpaid := reservations.of_event(event).count():
        effect.append(
            f"{counted(unpaid, 'unpaid reservation lapses', 'unpaid reservations lapse')}."
        )
    if terms.entered(event).count() - unpaid < (least := terms.least_field(event)):
        effect.append(f"Fewer than {least} have entered, so the event is cancelled and refunded.")

    def carry_out(answers: Answers) -> None:
        sales.end(event, target.by)

    return Order("End sales", "Ended sales", effect, carry_out, False)
