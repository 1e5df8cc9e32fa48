"""Which rows are one person, and who keeps an address or a number that several people share."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from tournaments.imports.reading import shapes, words
from tournaments.imports.reading.columns import NAME_PARTS, SPARE_PARTS, Column, Meaning
from tournaments.imports.reading.listing import Line, Listing
from tournaments.imports.reading.people import Person, same_name_key
from tournaments.imports.reading.problems import Problem
from tournaments.imports.reading.vocabulary import Term

_IDENTIFYING = {*NAME_PARTS, Meaning.EMAIL, Meaning.BORN, Meaning.MEMBER_NUMBER}
_MAX_COMPARED = 20

Listed = tuple[Line, Person]


def _differing(columns: list[Column], one: Line, other: Line) -> Iterator[Column]:
    return (c for c in columns if one.cells[c.index].casefold() != other.cells[c.index].casefold())


def _conflict(traits: list[Column], one: Listed, other: Listed) -> bool:
    """Whether two rows of one name, and one address or number, are two people even so."""
    pairs: list[tuple[object, object]] = [
        (one[1].born, other[1].born),
        (one[1].member_number, other[1].member_number),
    ]
    differs = any(mine and theirs and mine != theirs for mine, theirs in pairs)
    return differs or any(_differing(traits, one[0], other[0]))


def _is_a_stamp(column: Column) -> bool:
    """The time or the running number of a row, in which a form that was sent twice differs too."""
    if column.heading.field == Term.TRAIT:
        return False
    is_counting = column.values == [str(count + 1) for count in range(len(column.values))]
    return is_counting or shapes.mostly(shapes.is_date, column.values)


def _unusable(listing: Listing, line: Line, person: Person) -> tuple[str, ...]:
    """Two birthdays with no year are not imported, but they are still two."""
    details = {
        Meaning.BORN: person.born,
        Meaning.EMAIL: person.email,
        Meaning.MEMBER_NUMBER: person.member_number,
    }
    texts = listing.texts(line, *(meaning for meaning, value in details.items() if not value))
    return tuple(one.casefold() for one in texts if not shapes.is_nothing(one))


def mark(listing: Listing, listed: list[Listed], kept: frozenset[int]) -> list[Problem]:
    """Changes the people in place, and gives notes. Any unused column tells two rows apart."""
    rest = [one for one in listing.columns if one.meaning not in _IDENTIFYING]
    traits = [one for one in rest if one.meaning == Meaning.UNUSED and not _is_a_stamp(one)]
    seen: dict[Hashable, list[Listed]] = defaultdict(list)
    notes = []
    # The fuller of two rows comes first, and so is the one that counts.
    fullness = [(not (one.email or one.member_number), not one.born) for _, one in listed]
    for at in sorted(range(len(listed)), key=fullness.__getitem__):
        line, person = listed[at]
        name = same_name_key(person.name)
        own: list[Hashable] = [(name, key) for key in (person.email, person.member_number) if key]
        cells = tuple(line.cells[one.index].casefold() for one in rest)
        whole = name, person.born, cells, _unusable(listing, line, person)
        alike = [one for key in own or [whole] for one in seen[key][:_MAX_COMPARED]]
        earlier = next((one for one in alike if not _conflict(traits, listed[at], one)), None)
        if earlier and line.row not in kept:
            listed[at] = line, person._replace(repeats=earlier[0].row)
            if column := next(_differing(rest, line, earlier[0]), None):
                shared = "address" if person.email == earlier[1].email else "member number"
                cause = f"This differs from row {earlier[0].row}, but the name and {shared} do not."
                notes.append(Problem(f"{cause} They enter once.", line.row, column.label))
            continue
        if not own and (namesakes := seen[name, person.born]) and not earlier:
            column = next(_differing([*rest, *listing.columns], line, namesakes[0][0]))
            cause = f"Only this tells them from row {namesakes[0][0].row}. Both enter."
            notes.append(Problem(cause, line.row, column.label))
        if (
            own
            and alike
            and not earlier
            and (column := next(_differing(traits, line, alike[0][0]), None))
        ):
            cause = f"This tells them from row {alike[0][0].row}, so both enter."
            notes.append(
                Problem(f"{cause} Leave one out if they are one person.", line.row, column.label)
            )
        for key in (*own, whole, (name, person.born)):
            seen[key].append(listed[at])
    return [*notes, *_share_addresses(listing, listed), *_share_numbers(listing, listed)]


def _sharing(listed: list[Listed], detail: str) -> Iterator[list[int]]:
    holders = defaultdict(list)
    for at, (_, person) in enumerate(listed):
        if getattr(person, detail) and not person.repeats:
            holders[getattr(person, detail)].append(at)
    return (group for group in holders.values() if len(group) > 1)


def _share_addresses(listing: Listing, listed: list[Listed]) -> Iterator[Problem]:
    def claim(at: int) -> tuple[bool, int]:
        line, person = listed[at]
        buyer = words.split(" ".join(listing.texts(line, *SPARE_PARTS)))
        return set(buyer) == set(words.split(person.name)), shapes.likeness(
            person.name, person.email or ""
        )

    for group in _sharing(listed, "email"):
        group.remove(owner := max(group, key=claim))
        for at in group:
            line, person = listed[at]
            listed[at] = line, person._replace(email=None)
            cause = f"Row {listed[owner][0].row} has this address too, so they enter without one."
            yield Problem(cause, line.row, listing.label(Meaning.EMAIL, Meaning.BUYER_EMAIL))


def _share_numbers(listing: Listing, listed: list[Listed]) -> Iterator[Problem]:
    for owner, *others in _sharing(listed, "member_number"):
        for at in others:
            line, person = listed[at]
            listed[at] = line, person._replace(member_number=None)
            cause = f"Row {listed[owner][0].row} has this number too, so they enter without one."
            yield Problem(cause, line.row, listing.label(Meaning.MEMBER_NUMBER))
