"""Finding the people whom a desk has met before."""

from contextlib import suppress

from django.core.exceptions import ValidationError
from django.db.models import Case, Q, QuerySet, When

from accounts import members
from accounts.models import User
from core import clock

MAX_SEARCH_LENGTH = 200  # Both tracks of a card fit.
_MOST_WORDS = 8
_MOST_LOOKALIKES = 20
_NOBODY = Q(pk__in=[])


def people() -> QuerySet[User]:
    return User.objects.filter(closed_at=None).exclude(kind=User.Kind.BOT)


def clean_words(typed: str) -> str:
    """A scanned card becomes its number, behind a # that keeps it from matching part of another."""
    words = " ".join(typed.replace("\0", "")[:MAX_SEARCH_LENGTH].split())
    return f"#{number}" if members.is_scan(words) and (number := number_in(words)) else words


def number_in(words: str) -> str | None:
    with suppress(ValidationError):
        return members.clean_member_number(words)
    return None


def line_of(phone: str) -> str:
    """The digits that are the same with a country code, a trunk prefix or neither."""
    return members.digits(phone)[-9:]


def matches(words: str, through: str = "") -> Q:
    """Part of a name, number, phone or address. `through` leads to the user, as "user__" does."""
    number, key = number_in(words), f"{through}search_key__contains"
    by_number = Q(**{f"{through}member_number": number}) if number else _NOBODY
    if members.is_scan(words) or (words.startswith("#") and number):
        return by_number
    if "@" in words:
        return Q(**{f"{through}email__contains": words.lower()})
    typed = map(members.desk_key, words.replace(",", " ").split()[:_MOST_WORDS])
    # "Neil-Ray" is kept as two words, and "AB-123" as one.
    parts = [
        Q(*((key, one) for one in {word, word.replace(" ", "")}), _connector=Q.OR) for word in typed
    ]
    found = by_number | (Q(*parts) if parts else _NOBODY)
    if len(line_of(words)) >= 7 and not any(map(str.isalpha, words)):
        found |= Q(**{key: line_of(words).lstrip("0") or "0" * 7})
    return found


def closeness(words: str, through: str = "") -> Case:
    """For sorting: that very number, that very name, words that start so, and then the rest."""
    key = members.desk_key(words)
    starts = {f"{through}search_key__contains": f" {key}"}
    return Case(
        When(**{f"{through}member_number": number_in(words) or ""}, then=0),
        When(**{f"{through}desk_key": key}, then=1),
        When(**starts, then=2),
        default=3,
    )


def search(words: str) -> QuerySet[User]:
    """The closest first."""
    return people().filter(matches(words)).order_by(closeness(words), "desk_key", "pk")


def is_exactly(user: User, words: str) -> bool:
    names = {user.desk_key, members.desk_key(user.name)}
    by_name = not words.startswith("#") and members.desk_key(words) in names
    by_phone = len(line_of(words)) >= 7 and line_of(words) == line_of(user.phone)
    return by_name or by_phone or has_number(user, words) or words.lower() == user.email


def has_number(user: User, words: str) -> bool:
    return user.member_number is not None and user.member_number == number_in(words)


def name_orders(person: User) -> list[str]:
    """Their `desk_key`, and the same with its first word last or its last word first."""
    words = person.desk_key.split()
    return [" ".join(words[cut:] + words[:cut]) for cut in (0, 1, -1)]


def lookalikes(person: User) -> list[User]:
    """Others with their number, their phone, or their name, with the surname first or last."""
    alike = Q(desk_key__in=name_orders(person))
    if person.member_number:
        alike |= Q(member_number=person.member_number)
    if len(line := line_of(person.phone)) >= 7:
        alike |= Q(search_key__contains=line) & ~Q(phone="")
    first = Case(
        When(member_number=person.member_number or "", then=0), When(barred(), then=1), default=2
    )
    others = people().filter(alike).exclude(pk=person.pk or 0)
    return list(others.order_by(first, "-pk")[:_MOST_LOOKALIKES])


def barred() -> Q:
    return Q(is_active=False) | Q(excluded_until__gt=clock.now())
