"""What each column means, from its heading and its cells together."""

import re
from collections.abc import Callable, Sequence

from tournaments.imports.reading import naming, shapes, tickets, words
from tournaments.imports.reading.columns import Column, Meaning
from tournaments.imports.reading.headings import Whose
from tournaments.imports.reading.vocabulary import REPLIES, STATES, Term

_MOST_ABOUT_TICKETS = 10  # Each is read in every row.
_PARTS_OF_A_DATE = {Term.DAY, Term.MONTH, Term.YEAR}


def guess(columns: Sequence[Column]) -> list[str]:
    """Gives each column its meaning, and returns what the desk should check."""
    columns = _without_own_records(columns)
    naming.prefer_those_who_differ(columns)
    _emails(columns)
    notes = _names(columns)
    _born(columns)
    _choose(columns, Term.PHONE, Meaning.PHONE, lambda text: len(re.findall(r"\d", text)) > 4)
    _member_number(columns)
    _choose(columns, Term.SESSION, Meaning.SESSION, lambda text: len(text) < 60)
    _tickets(columns)
    return notes


def _without_own_records(columns: Sequence[Column]) -> Sequence[Column]:
    """Cutcard's export tells how another event was paid, and has names that are not public."""
    if not {"Checked in", "Prize", "Paid in cash"} <= {one.title for one in columns}:
        return columns
    return [one for one in columns if one.title not in ("Paid in cash", "Legal name", "Tender")]


def _headed(columns: Sequence[Column], *fields: Term) -> list[Column]:
    """The best first."""
    found = [
        one
        for one in columns
        if one.heading.field in fields
        and one.heading.whose != Whose.OTHER
        and one.meaning == Meaning.UNUSED
    ]
    return sorted(found, key=lambda one: (-one.heading.whose, one.heading.unknown))


def _choose(
    columns: Sequence[Column], field: Term, meaning: Meaning, fits: Callable[[str], object]
) -> None:
    """Of equals, the fullest."""
    found = [
        one
        for one in _headed(columns, field)
        if shapes.mostly(fits, one.values)
        or (not one.heading.unknown and any(map(fits, one.values)))
    ]
    if found:
        max(found, key=lambda one: (one.heading.whose, len(one.values))).meaning = meaning


def _emails(columns: Sequence[Column]) -> None:
    headed = _headed(columns, Term.EMAIL)
    found = [one for one in headed if any(map(shapes.has_address, one.values))]
    found = [one for one in found if Term.NAME not in one.heading.terms] or found
    if not found:  # Under a heading such as "Contact", or else none is an address, which is noted.
        found = [
            one
            for one in columns
            if one.heading.whose != Whose.OTHER
            and not one.is_constant
            and shapes.mostly(shapes.has_address, one.values)
        ][:1] or [one for one in headed if one.values and not one.heading.unknown][:1]
    found = [one for one in found if not shapes.mostly(_is_an_answer, one.values)]
    for one in found:
        if one.heading.whose == Whose.BUYER or one.heading.whose < found[0].heading.whose:
            if not any(other.meaning == Meaning.BUYER_EMAIL for other in found):
                one.meaning = Meaning.BUYER_EMAIL
        elif one.index >= found[0].index and (one is found[0] or _fills_a_gap(one, found[0])):
            one.meaning = Meaning.EMAIL
    if len(found) == 1 and found[0].heading.field != Term.EMAIL:
        found[0].meaning = Meaning.EMAIL


def _is_an_answer(text: str) -> bool:
    return tickets.is_yes(text) or tickets.is_no(text)


def _fills_a_gap(spare: Column, main: Column) -> bool:
    pairs = zip(spare.cells, main.cells, strict=True)
    is_theirs = Term.PERSON not in spare.heading.terms - main.heading.terms  # not their guest's
    is_theirs &= not spare.heading.is_of_a_further_person
    return is_theirs and any("@" in one and "@" not in other for one, other in pairs)


def _names(columns: Sequence[Column]) -> list[str]:
    found = naming.by_headings([one for one in columns if one.meaning == Meaning.UNUSED])
    if not found:
        if not (guessed := naming.by_cells(columns)):
            return []
        guessed.use()
        dated = [one for one in columns if shapes.mostly(shapes.is_date, one.values)]
        early = [one for one in dated if any(re.search(r"\b19\d\d\b", v) for v in one.values)]
        if len(early) == 1 and not early[0].heading.terms:
            early[0].meaning = Meaning.BORN
        return ["No heading says where the names are, so they were told by their look. Check them."]
    main, *others = found
    main.use()
    _give_address_to_buyer(columns, main, others)
    of_the_buyer = any(one.meaning == Meaning.BUYER_EMAIL for one in columns)
    if spare := naming.spare(main, others, of_the_buyer=of_the_buyer):
        spare.use(as_spare=True)
    if rest := naming.may_be_the_rest(main, columns):
        return [f"Column {rest.label} may hold the rest of the names. It was not joined to them."]
    own = [set(name.split()) for name in main.names]
    return [
        f"Column {next(iter(one.parts)).label} holds other names, which were not entered."
        for one in others
        if one is not spare
        and (one.rank == main.rank or next(iter(one.parts)).heading.is_of_a_further_person)
        and any(name and not own[at] & set(name.split()) for at, name in enumerate(one.names))
    ]


def _give_address_to_buyer(
    columns: Sequence[Column], main: naming.Naming, others: Sequence[naming.Naming]
) -> None:
    """A shop's bare "Email" is the buyer's, which shows where somebody pays for another."""
    buyers = next((one for one in others if one.whose == Whose.BUYER), None)
    addresses = [one for one in columns if one.meaning in (Meaning.EMAIL, Meaning.BUYER_EMAIL)]
    if buyers is None or len(addresses) != 1 or addresses[0].heading.whose != Whose.UNSAID:
        return
    rows = zip(addresses[0].cells[:300], buyers.names, main.names, strict=False)
    leanings = (
        shapes.likeness(buyer, email) - shapes.likeness(own, email) for email, buyer, own in rows
    )
    if sum(leanings) > 0:
        addresses[0].meaning = Meaning.BUYER_EMAIL


def _born(columns: Sequence[Column]) -> None:
    found = [one for one in _headed(columns, Term.BORN) if one.heading.whose != Whose.BUYER]
    # "Birth Day" reads as "birthday", so the cells have to show that it is a part.
    parts = [one for one in found if all(len(words.split(v)) == 1 for v in one.values)]
    if len(parts) == 3 and any(one.heading.terms & _PARTS_OF_A_DATE for one in parts):
        chosen = parts
    else:
        found = [
            one
            for one in found
            if any(map(shapes.is_date, one.values))
            or (
                one.values and not (one.heading.unknown or shapes.mostly(_is_an_answer, one.values))
            )
        ]
        chosen = sorted(found, key=lambda one: not any(map(shapes.is_date, one.values)))[:1]
    for one in chosen:
        one.meaning = Meaning.BORN


def _member_number(columns: Sequence[Column]) -> None:
    def fits(text: str) -> bool:  # and is no bank card, whole or masked
        return bool(re.search(r"\d", text)) and not re.search(r"[*•]|[xX]{4}|(\d ?){15}", text)

    fields = {one.heading.field for one in columns}
    titles = {word for one in columns for word in words.split(one.title)}
    found = []
    for one in columns:
        terms = one.heading.terms
        if one.heading.field != Term.MEMBER_NUMBER or one.meaning != Meaning.UNUSED:
            continue
        is_sure = bool(terms & {Term.MEMBER, Term.MEMBER_NUMBER})
        # A bracket site numbers its players too, and so does a list that counts its rows.
        is_another = "seed" in titles or one.values[:2] == ["1", "2"]
        is_a_bank_card = Term.ACCOUNT in terms and all(len(text) == 4 for text in one.values)
        is_another |= is_a_bank_card and Term.TENDER in fields
        if shapes.mostly(fits, one.values) and (is_sure or not is_another):
            found.append((not is_sure, one.heading.unknown, one.index, one))
    if found:
        min(found)[-1].meaning = Meaning.MEMBER_NUMBER


def _tickets(columns: Sequence[Column]) -> None:
    unused = (one for one in columns if one.meaning == Meaning.UNUSED and one.values)
    found = [(one, _about_the_ticket(one)) for one in unused]
    if any(Term.TICKET in one.heading.terms for one in columns):  # and not a club's members
        found = [(one, Meaning.COMING if _says_if_active(one) else said) for one, said in found]
    for one, meaning in [pair for pair in found if pair[1] != Meaning.UNUSED][:_MOST_ABOUT_TICKETS]:
        one.meaning = meaning


def _says_if_active(column: Column) -> bool:
    return words.joined(column.title) in ("active", "isactive")


def _about_the_ticket(column: Column) -> Meaning:
    heading, values = column.heading, set(column.values)
    if heading.field == Term.COMING and not heading.other_words:  # Not "Coming by car?"
        return Meaning.UNUSED if Term.PERSON in heading.terms else Meaning.COMING
    title = words.joined(column.title)
    if title in REPLIES and any(map(tickets.stays_away, values)):
        return Meaning.COMING
    if title in STATES and any(map(tickets.has_ended, values)):
        return Meaning.STATUS
    is_of_a_membership = Term.MEMBER in heading.terms or heading.terms >= {
        Term.ACCOUNT,
        Term.STATUS,
    }
    if is_of_a_membership or (heading.whose == Whose.OTHER and heading.field != Term.TENDER):
        return Meaning.UNUSED
    if heading.field == Term.CANCELLED:  # Not "I accept the refund policy"
        is_plain = not heading.other_words or (heading.other_words == 1 and _is_a_record(column))
        return Meaning.CANCELLED if is_plain else Meaning.UNUSED
    if heading.field == Term.STATUS:
        return Meaning.STATUS
    if heading.field in (Term.TENDER, Term.PAID) and _says_how(column):
        return Meaning.TENDER
    has_states = heading.field in (None, Term.TENDER, Term.PAID)
    if has_states and any(map(tickets.is_only_an_end, values)):
        return Meaning.STATUS
    return Meaning.UNUSED


def _is_a_record(column: Column) -> bool:
    """Such as "Refunded amount" over numbers, where "Refund policy" is over a yes on every row."""
    return not all(map(tickets.is_yes, column.cells[:20]))


def _says_how(column: Column) -> bool:
    if column.heading.unknown == 0 and shapes.mostly(_is_an_answer, column.values):
        return True
    return any(tickets.tender(one) for one in column.values if not _is_an_answer(one))
