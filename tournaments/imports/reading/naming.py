"""Which columns hold the names of those who will play, and not a buyer's or a team's."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tournaments.imports.reading import headings, shapes, words
from tournaments.imports.reading.columns import Column, Meaning
from tournaments.imports.reading.headings import Whose
from tournaments.imports.reading.vocabulary import Term

_AS_SPARE = {Meaning.FIRST: Meaning.SPARE_FIRST, Meaning.NAME: Meaning.SPARE_NAME}
# Lowest first. "Guest name" beside "Name" is somebody's guest.
_DOUBTFUL, _ALIAS, _HALF, _BUYER, _PARTY, _PERSON, _UNSAID, _ATTENDEE = range(8)


class Naming(NamedTuple):
    """One way to make a name."""

    parts: dict[Column, Meaning]
    whose: Whose
    rank: int

    @property
    def names(self) -> list[str]:
        rows = zip(*(column.cells for column in self.parts), strict=True)
        return [" ".join(filter(None, row)) for row in rows]

    @property
    def merit(self) -> tuple[int, ...]:
        main = [one for one, part in self.parts.items() if part in (Meaning.FIRST, Meaning.LAST)]
        rows = zip(*(column.cells for column in main or self.parts), strict=True)
        filled = [name for name in self.names if name]
        varies = len(filled) < 3 or len(set(filled)) > 1  # The event's name is on every row.
        is_full = any(one.heading.field == Term.FULL for one in self.parts)
        return varies, self.rank, sum(map(all, rows)), len(self.parts), is_full

    def use(self, *, as_spare: bool = False) -> None:
        for column, part in self.parts.items():
            if not as_spare:
                column.meaning = part
            elif part != Meaning.MIDDLE and column.meaning == Meaning.UNUSED:
                column.meaning = _AS_SPARE.get(part, Meaning.SPARE_LAST)


def _rank(heading: headings.Heading) -> int:
    if heading.unknown:
        return _DOUBTFUL
    if heading.field == Term.ALIAS:
        return _ALIAS
    if heading.whose == Whose.BUYER:
        return _BUYER
    if heading.is_only_a_party:
        return _PARTY
    if heading.whose == Whose.ATTENDEE:
        return _ATTENDEE
    return _PERSON if heading.terms & {Term.PERSON, Term.MEMBER} else _UNSAID


def _contains(whole: Column, part: Column) -> bool:
    pairs = [pair for pair in zip(whole.cells[:100], part.cells, strict=False) if all(pair)]
    inside = sum(set(words.split(small)) < set(words.split(big)) for big, small in pairs)
    return 2 * inside > len(pairs)


def _joined(columns: Sequence[Column], whose: Whose) -> Naming | None:
    def best(field: Term, side: Whose = whose) -> Column | None:
        found = [one for one in columns if one.heading[:2] == (field, side)]
        found = [one for one in found if not one.heading.is_only_a_party]
        return max(found, key=lambda one: _rank(one.heading), default=None)

    first, last, plain = best(Term.FIRST), best(Term.LAST), best(Term.NAME)
    second_last = best(Term.SECOND_LAST) if last else None
    last = last or best(Term.SECOND_LAST)
    if not (half := first or last):
        return None
    if plain and not (plain.heading.unknown or half.heading.unknown or _contains(plain, half)):
        first, last = first or plain, last or plain
    if whose == Whose.ATTENDEE:
        first, last = first or best(Term.FIRST, Whose.UNSAID), last or best(Term.LAST, Whose.UNSAID)
    found = {
        Meaning.FIRST: first,
        Meaning.MIDDLE: best(Term.MIDDLE),
        Meaning.LAST: last,
        Meaning.SECOND_LAST: second_last,
    }
    parts = {column: part for part, column in found.items() if column}
    rank = max(_rank(one.heading) for one in (first, last) if one)
    # Whoever a first name and a surname belong to, it is a person.
    least = _BUYER if whose == Whose.BUYER else _PARTY
    return Naming(parts, whose, max(rank, least) if first and last else min(rank, _HALF))


def _namings(columns: Sequence[Column]) -> Iterator[Naming]:
    named = [
        one
        for one in columns
        if one.heading.field in headings.NAMES
        and one.heading.whose != Whose.OTHER
        and shapes.mostly(shapes.could_be_a_name, one.values)
    ]
    joined = list(filter(None, (_joined(named, whose) for whose in Whose)))
    yield from joined
    for one in named:
        is_a_part = any(one in naming.parts for naming in joined)
        if one.heading.field in (Term.NAME, Term.FULL, Term.ALIAS) and not is_a_part:
            yield Naming({one: Meaning.NAME}, one.heading.whose, _rank(one.heading))


def _unspaced(columns: Sequence[Column]) -> Naming | None:
    """Chinese and Japanese names have the family name first, as their columns do."""
    pair = [one for one in columns if one.title in ("姓", "名")]
    return Naming(dict.fromkeys(pair, Meaning.NAME), Whose.UNSAID, _UNSAID) if pair else None


def by_headings(columns: Sequence[Column]) -> list[Naming]:
    """The best first."""
    found = [*filter(None, [_unspaced(columns)]), *_namings(columns)]
    if not found:  # Under "Name" itself, anything goes.
        exact = [one for one in columns if words.joined(one.title) == "name" and any(one.cells)]
        found = [Naming({one: Meaning.NAME}, Whose.UNSAID, _UNSAID) for one in exact]
    return sorted(found, key=lambda one: one.merit, reverse=True)


def prefer_those_who_differ(columns: Sequence[Column]) -> None:
    """If "Name" repeats where "Player's name" does not, the first is the buyer's."""
    found = by_headings(columns)
    if not found or found[0].rank != _UNSAID:
        return
    count = len(set(found[0].names))
    players = (one.names for one in found if one.rank in (_PERSON, _PARTY))
    if any(all(names) and len(set(names)) > count for names in players):
        for one in columns:
            if Term.PERSON in one.heading.terms and one.heading.whose == Whose.UNSAID:
                one.heading = one.heading._replace(whose=Whose.ATTENDEE)
            elif one.heading.whose == Whose.UNSAID and one in found[0].parts:
                one.heading = one.heading._replace(whose=Whose.BUYER)


def may_be_the_rest(main: Naming, columns: Sequence[Column]) -> Column | None:
    """Beside names of one word: surnames, under a heading that is not known."""
    if len(main.parts) > 1 or shapes.mostly(lambda name: " " in name, main.names):
        return None
    beside = [one for one in columns if abs(one.index - next(iter(main.parts)).index) == 1]
    unknown = [one for one in beside if not one.heading.terms]
    unknown += [one for one in columns if one.heading[:2] == (Term.NAME, main.whose)]
    unknown = [one for one in unknown if one.meaning == Meaning.UNUSED]
    return next((one for one in unknown if shapes.mostly(shapes.words_of_a_name, one.values)), None)


def by_cells(columns: Sequence[Column]) -> Naming | None:
    """Only where one reading stands out, and the list is plainly one of people."""
    addresses = next((one.cells for one in columns if one.meaning == Meaning.EMAIL), [])
    has_addresses = bool(addresses)
    if not has_addresses and len(columns) > 1 and any(one.title for one in columns):
        return None
    alike = [
        one
        for one in columns
        if one.meaning == Meaning.UNUSED
        and one.heading.whose != Whose.OTHER
        and 2 * len(set(one.values)) > min(len(one.cells), 300)
        and shapes.mostly(shapes.words_of_a_name, one.values)
    ]
    whole = [one for one in alike if shapes.mostly(lambda text: " " in text, one.values)]
    is_a_pair = len(alike) == 2 and alike[0].index + 1 == alike[1].index
    echoed = [one for one in whole if any(map(shapes.likeness, one.cells[:50], addresses))]
    if len(echoed) == 1:
        chosen = echoed
    elif len(whole) == 1 and whole[0] is alike[0]:
        chosen = whole
    else:
        chosen = alike if has_addresses and not whole and (is_a_pair or len(alike) == 1) else []
    return Naming(dict.fromkeys(chosen, Meaning.NAME), Whose.UNSAID, _DOUBTFUL) if chosen else None


def spare(main: Naming, others: Sequence[Naming], *, of_the_buyer: bool) -> Naming | None:
    """For rows that have no name, and to tell whether the buyer's address is the player's."""
    others = [one for one in others if one.rank != _DOUBTFUL]
    if of_the_buyer and (buyers := [one for one in others if one.whose < main.whose]):
        return min(buyers, key=lambda one: one.whose)
    gaps = [index for index, name in enumerate(main.names) if not name]
    return next((one for one in others if any(map(one.names.__getitem__, gaps))), None)
