"""Knowing somebody who is banned or self-excluded when they come again, as if new."""

from collections.abc import Sequence

from accounts import finding
from accounts.eligibility import bar_in_words
from accounts.models import User
from core import bulk


class Watchlist:
    """The barred people who have the name of one of these drafts."""

    def __init__(self, drafts: Sequence[User]) -> None:
        self._namesakes: dict[str, list[User]] = {}
        keys = {key for one in drafts for key in finding.name_orders(one)}
        barred = finding.people().filter(finding.barred())
        # A long list has more names than a statement may, and the barred are few.
        for user in barred.filter(desk_key__in=keys) if len(keys) <= bulk.BATCH else barred:
            self._namesakes.setdefault(user.desk_key, []).append(user)

    def objection(self, draft: User, *, id_checked: bool = False) -> str:
        """Only another date of birth clears a namesake, or staff who have seen their ID."""
        for key in finding.name_orders(draft):
            for user in self._namesakes.get(key, []):
                why = f" {bar_in_words(user)}." * user.is_walk_in
                if _is_surely(draft, user):
                    return f"These are the details of somebody who cannot be entered.{why}"
                if _may_be(draft, user) and not id_checked:
                    return (
                        f"Somebody of this name cannot be entered.{why} If this is another "
                        "person, check their ID and register them at the desk."
                    )
        return ""


def _is_surely(draft: User, namesake: User) -> bool:
    if draft.born and namesake.born:
        return draft.born == namesake.born
    return bool(draft.phone) and finding.line_of(draft.phone) == finding.line_of(namesake.phone)


def _may_be(draft: User, namesake: User) -> bool:
    """A player's name is one that they chose, so by itself it points at nobody."""
    return not (draft.born and namesake.born) and (namesake.is_walk_in or bool(namesake.legal_name))
