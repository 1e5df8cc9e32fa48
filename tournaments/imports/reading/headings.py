"""What one heading says: what its column holds, and whose that is."""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from tournaments.imports.reading import words
from tournaments.imports.reading.vocabulary import ENGLISH_FOR_BORN, VAGUE, Term

_MAX_LENGTH = 200
_LONGEST_PHRASE = 5
_TERMS = {spelling: term for term in reversed(Term) for spelling in words.spellings(term)}
_UNSPACED = re.compile("[\u0e00-\u0e7f\u1100-\u11ff\u3040-\u30ff\u4e00-\u9fff]")
_UNSPACED_TERMS = re.compile(
    "|".join(sorted(filter(_UNSPACED.match, _TERMS), key=len, reverse=True))
)
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\{\{[^{}]*\}\}")

_LABEL_OF_A_FORM = re.compile(r"(?i)^[\w ]*\b(form|field|question|meta|property|option)s?( \d+)?: ")
NAMES = (Term.SECOND_LAST, Term.MIDDLE, Term.FIRST, Term.LAST, Term.FULL, Term.ALIAS, Term.NAME)
# Of two in one heading the earlier counts: "Email status" is about the address, not the ticket.
_FIELDS = (
    *(Term.EMAIL, Term.PHONE, Term.BORN, Term.TRAIT, *NAMES, Term.MEMBER_NUMBER, Term.CANCELLED),
    *(Term.STATUS, Term.TENDER, Term.PAID, Term.SESSION, Term.COMING, Term.QUANTITY),
)
_PEOPLE = {Term.ATTENDEE, Term.PERSON, Term.MEMBER, Term.BUYER}


class Whose(IntEnum):
    OTHER = 0  # an emergency contact's, a team's, the event's
    BUYER = 1
    UNSAID = 2
    ATTENDEE = 3


class Heading(NamedTuple):
    field: Term | None = None
    whose: Whose = Whose.UNSAID
    terms: frozenset[Term] = frozenset()
    other_words: int = 0
    is_a_question: bool = False
    is_foreign: bool = False  # a date of birth, in a language that never puts the month first
    is_of_a_further_person: bool = False  # "Player 2", on a row that lists a pair or a team

    @property
    def unknown(self) -> int:
        """The words that may change its meaning, as in "Pet name". A question may have any."""
        return 0 if self.is_a_question else self.other_words

    @property
    def is_only_a_party(self) -> bool:
        """Such as "Player", which may be over names or over numbers."""
        return self.field == Term.NAME and Term.NAME not in self.terms


def _compound(word: str) -> list[str]:
    """The parts of a word such as "Teilnehmername"."""
    for cut in range(3, len(word) - 1):
        start, end = word[:cut], word[cut:]
        for stem in (start, start.removesuffix("s"), start.removesuffix("n")):
            if len(stem) > 2 and stem in _TERMS and end in _TERMS and len(end) > 2 - (end == "nr"):
                return [stem, end]
    if word.endswith("status"):
        return [word.removesuffix("status"), "status"]
    return [word[:-1]] if _TERMS.get(word.removesuffix("s")) in _PEOPLE else [word]


def _phrases(text: str) -> Iterator[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).replace("#", " no ").replace("&", " and ")
    left = words.split(spaced)
    while left:
        runs = range(min(_LONGEST_PHRASE, len(left)), 0, -1)
        if length := next((count for count in runs if "".join(left[:count]) in _TERMS), 0):
            yield "".join(left[:length])
        elif _UNSPACED.search(left[0]):
            yield from _UNSPACED_TERMS.findall(left[0])
            yield from _UNSPACED_TERMS.sub(" ", left[0]).split()
        else:
            yield from _compound(left[0])
        del left[: length or 1]


def _without_remarks(text: str) -> str:
    """Brackets count in "Name (First)", but not in "Name (as on your club card)"."""

    def kept(found: re.Match[str]) -> str:
        terms = [_TERMS.get(one) for one in _phrases(found[0])]
        return found[0] if all(terms) and Term.YOU not in terms else " "

    return _BRACKETED.sub(kept, text)


def _field(terms: set[Term], unknown: int) -> Term | None:
    field = next((one for one in _FIELDS if one in terms), None)
    parts = terms & {Term.FIRST, Term.LAST}
    if field in parts and (len(parts) == 2 or {Term.NAME, Term.AND} <= terms):
        return Term.FULL
    if field or unknown:
        return field
    if Term.NUMBER in terms:
        is_of_a_club = terms & {Term.MEMBER, Term.PERSON, Term.ACCOUNT}
        return Term.MEMBER_NUMBER if is_of_a_club else None
    return Term.NAME if terms & _PEOPLE and terms <= {*_PEOPLE, Term.FILLER, Term.TICKET} else None


def _whose(found: list[Term], field: Term | None, unknown: int) -> Whose:
    if Term.EVENT in found and not unknown and not {Term.YOU, *_PEOPLE} & set(found):
        return Whose.OTHER  # "Event name", but not "Name to use at the event"
    if Term.YOU in found and field in found and Term.OTHER in found:
        at = found.index(field)
        if found.index(Term.YOU) < at < found.index(Term.OTHER):  # "Your name at the table"
            return Whose.UNSAID
    if Term.OTHER in found:
        return Whose.OTHER
    if Term.ATTENDEE in found:
        return Whose.ATTENDEE
    if Term.BUYER in found:
        return Whose.BUYER
    is_a_kind_of_ticket = field == Term.NAME and Term.TICKET in found and not _PEOPLE & set(found)
    return Whose.OTHER if is_a_kind_of_ticket else Whose.UNSAID


@lru_cache(maxsize=4096)
def read(text: str) -> Heading:
    if len(text) > _MAX_LENGTH or re.search(r"\w@\w", text):
        return Heading()
    # A shop puts its own label before a form's question: "Product form: Player name".
    text = _LABEL_OF_A_FORM.sub("", text)
    phrases = list(_phrases(_without_remarks(text)))
    unknown = sum(one not in _TERMS for one in phrases)
    if unknown and not any(_TERMS.get(one) in NAMES for one in set(phrases) - VAGUE):
        phrases = [one for one in phrases if one not in VAGUE]
    found = [_TERMS[one] for one in phrases if one in _TERMS]
    terms = set(found)
    field = _field(terms, unknown)
    is_a_question = field is not None and (Term.YOU in terms or text.rstrip("* ").endswith("?"))
    is_foreign = field == Term.BORN and not ENGLISH_FOR_BORN & set(phrases)
    is_further = any(
        _TERMS.get(party) in _PEOPLE and number.isdecimal() and number != "1"
        for party, number in pairwise(one for one in phrases if _TERMS.get(one) != Term.NUMBER)
    )
    whose = _whose(found, field, unknown)
    return Heading(field, whose, frozenset(terms), unknown, is_a_question, is_foreign, is_further)
