"""Those who are on a list and will not play: refunded, cancelled, waiting or staying away."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from tournaments.imports.reading import headings, shapes, tickets
from tournaments.imports.reading.columns import NAME_PARTS, Column, Meaning
from tournaments.imports.reading.headings import Whose
from tournaments.imports.reading.problems import Problem, quoted
from tournaments.imports.reading.vocabulary import Term

if TYPE_CHECKING:
    from tournaments.imports.reading.listing import Line, Listing

_ORDER = re.compile(r"order|booking|bestell|commande|pedido", re.IGNORECASE)
_NEGATIVE = re.compile(r"\D{0,4}[-−(]")
_ZERO = re.compile(r"\D{0,5}[0.,]+\D{0,5}")
_REMARK = re.compile(r"[(\[]([^()\[\]]+)[)\]]$| [-–] (.+)$")
_MAX_COMPARED = 20
_MAX_DOUBTED_CELLS = 100_000  # A preview reads them all again at each update.


def reasons(listing: Listing, lines: Sequence[Line]) -> dict[int, str]:
    """Why, by row."""
    sells = any(
        Term.TICKET in one.heading.terms or _ORDER.search(one.title) for one in listing.columns
    )
    said = {line.row: why for line in lines if (why := _said(listing, line.cells, sells))}
    return dict(_under_a_heading(lines)) | dict(_paid_back(listing, lines, said)) | said


def _said(listing: Listing, row: Sequence[str], sells: bool) -> str:
    for column in listing.meaning(
        Meaning.STATUS, Meaning.TENDER, Meaning.CANCELLED, Meaning.COMING
    ):
        if not (text := row[column.index]):
            continue
        if column.meaning == Meaning.CANCELLED:
            is_out = tickets.is_marked(text, [*row[: column.index], *row[column.index + 1 :]])
        elif column.meaning == Meaning.COMING:
            is_out = tickets.stays_away(text)
        else:
            state = tickets.spelt_out(text, column.values)
            is_out = tickets.has_ended(state) or (sells and tickets.has_lapsed(state))
        if is_out:
            return f"Column {column.label} says {quoted(text)}."
    for column in listing.meaning(*NAME_PARTS):
        if (remark := _REMARK.search(row[column.index])) and tickets.is_only_an_end(remark[0]):
            return f"Column {column.label} says {quoted(remark[1] or remark[2])}."
    return ""


def _under_a_heading(lines: Sequence[Line]) -> Iterator[tuple[int, str]]:
    """From a line such as "Waiting list", until one such as "Session 2"."""
    why = ""
    for line in lines:
        text, *others = filter(None, line.cells)
        if not others and tickets.heads_those_who_are_out(text):
            why = f"It is under {quoted(text)}, in row {line.row}."
            yield line.row, "It looks like a title."
            continue
        if why and not others and headings.read(text).terms & {Term.SESSION, Term.EVENT, Term.WHEN}:
            why = ""
        if why:
            yield line.row, why


def _paid_back(
    listing: Listing, lines: Sequence[Line], said: dict[int, str]
) -> Iterator[tuple[int, str]]:
    """A statement has a refund as a row of its own, and may leave the payment's row as it was."""
    by_name = defaultdict(list)
    for line in lines if said else []:
        by_name[" ".join(listing.texts(line, *NAME_PARTS)).casefold()].append(line)
    for name, own in by_name.items():
        # A payment that is marked already is the one that was refunded.
        payments = sorted(own[:_MAX_COMPARED], key=lambda one: one.row not in said)
        for refund in [one for one in payments if name and one.row in said]:
            if paid := next((one for one in payments if _reverses(refund, one)), None):
                payments.remove(paid)
                yield paid.row, f"Row {refund.row} refunds it."


def _reverses(refund: Line, payment: Line) -> bool:
    for back, paid in zip(refund.cells, payment.cells, strict=True):
        if _NEGATIVE.match(back) and tickets.amount(back):
            return not _NEGATIVE.match(paid) and tickets.amount(paid) == tickets.amount(back)
    return False


def doubts(listing: Listing, lines: Sequence[Line]) -> Iterator[Problem]:
    """Of those who enter: what may say that they should not, but is too loose to act on."""
    columns = listing.meaning(Meaning.STATUS, Meaning.COMING, Meaning.CANCELLED, Meaning.UNUSED)
    for column in columns[: _MAX_DOUBTED_CELLS // max(1, len(lines))]:
        odd = _odd(column, Counter(line.cells[column.index] for line in lines))
        for line in lines:
            if (text := line.cells[column.index]) in odd:
                cause = f"This says {quoted(text)}. They enter, unless you leave them out."
                yield Problem(cause, line.row, column.label)


def _odd(column: Column, texts: Counter[str]) -> set[str]:
    """No list of words is whole, so a state counts as odd unless it is known, or the usual one."""
    said = {one for one in texts if not shapes.is_nothing(one)}
    if column.meaning == Meaning.CANCELLED:
        return {one for one in said if not tickets.is_no(one) and not _ZERO.fullmatch(one)}
    heading = column.heading
    if len(texts) < 2:
        return set()
    if column.meaning != Meaning.UNUSED:
        said.discard(texts.most_common(1)[0][0])
        return {
            one for one in said if not tickets.plainly_holds(tickets.spelt_out(one, column.values))
        }
    if heading.whose == Whose.OTHER or Term.MEMBER in heading.terms:
        return set()
    says_so = tickets.stays_away if heading.field == Term.COMING else tickets.has_ended
    return {one for one in said if shapes.could_be_a_name(one) and says_so(one)}
