"""Whether an event's sessions, stages, prizes and extras can work together. Each gives by field."""

from blackjack.rules import RulesError
from bracket.models import Session
from bracket.planning import fitting, plans
from bracket.planning.plans import PlanError
from tournaments.events import structure, terms
from tournaments.models import Event
from tournaments.money import prizes

MAX_PRIZE_ROWS = 400  # over all lists, so that admin's form can send them back


def play_problems(event: Event) -> dict[str, str]:
    """For an event whose own rules can work."""
    if event.sit_and_go and structure.is_sold(event):
        return {
            "sit_and_go": "A Sit & Go starts when it is full, so it has no sessions or re-entries."
        }
    if problem := _stage_problem(event):
        return {"stages": problem}
    if problem := _session_problem(event):
        return {"sessions": problem}
    if event.table_names and len(event.table_names) < (event.tables_at_once or 0):
        return {"table_names": f"Name each of the {event.tables_at_once} tables, or none."}
    if len({name.casefold() for name in event.table_names}) < len(event.table_names):
        return {"table_names": "Two tables have the same name."}
    if event.seat_choice and not event.dealing.has_desk:
        return {"seat_choice": "Players can choose their seats only with real dealers."}
    return {"extras": problem} if (problem := _extra_problem(event)) else {}


def _stage_problem(event: Event) -> str:
    shape = structure.shape(event)
    try:
        fitting.check(shape, is_sold=structure.is_sold(event))
        if shape.stages and structure.stretches(event):
            terms.plan(event, max(event.expected_entries or 0, terms.least_field(event)))
    except PlanError as error:
        return str(error)
    return ""


def _session_problem(event: Event) -> str:
    fixed = structure.fixed_sessions(event)
    times, kinds = [one.after_start for one in fixed], [one.kept_for for one in fixed]
    if times != sorted(set(times)):
        return "List the sessions in order, each later than the one before."
    if Session.For.REENTRIES in kinds and not event.reentry:
        return "A session is kept for re-entries, but the event sells none."
    if kinds[:1] == [Session.For.REENTRIES]:
        return "The first session cannot be kept for re-entries: nobody has played yet."
    if fixed and event.reentry and set(kinds[1:]) <= {Session.For.FIRST_ATTEMPTS}:
        return "Re-entries need a session after the first that is open to them."
    return ""


def _extra_problem(event: Event) -> str:
    extras, shape = structure.extras(event), structure.shape(event)
    if len({extra.name.casefold() for extra in extras}) < len(extras):
        return "Two extras have the same name."
    for extra in extras:
        if not (extra.chips or extra.power_chips or event.dealing.uses_score_sheets):
            return f"“{extra.name}” gives no chips or Power Chip, so it needs real dealers."
        draft = plans.Draft(shape.rules, shape.final_rules, None)
        stages = shape.stages or [plans.Stage()] * 2
        try:
            for index, stage in enumerate(stages if extra.power_chips else ()):
                draft.rules_of(stage, last=index == len(stages) - 1).changed({"power_chips": 1})
        except RulesError as error:
            return f"“{extra.name}” gives a Power Chip, which {error.reason}."
    return ""


def money_problems(event: Event) -> dict[str, str]:
    if event.prizes and event.shares:
        return {"prizes": "Give either prizes or shares, not both."}
    if sum(len(one["places"]) for one in event.prizes) > MAX_PRIZE_ROWS:
        return {
            "prizes": f"The lists may have {MAX_PRIZE_ROWS} rows in all. A row can pay many places."
        }
    starts = [one.get("from", 0) for one in event.prizes]
    if len(set(starts)) < len(starts):
        return {"prizes": "Two lists are for the same number of entries."}
    for one, start in zip(event.prizes, starts, strict=True):
        which = f"In the list from {start:,} entries: " if len(starts) > 1 else ""
        if sum(place.get("count", 1) for place in one["places"]) > prizes.MAX_PAID_PLACES:
            return {"prizes": f"{which}At most {prizes.MAX_PAID_PLACES} places can be paid."}
        try:
            prizes.check_shares(
                [place.share for place in prizes.listed([one], start) if place.share]
            )
        except ValueError as error:
            return {"prizes": f"{which}{error}"}
    return {}
