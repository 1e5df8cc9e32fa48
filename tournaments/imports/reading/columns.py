"""A list's columns, and what each can mean."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from django.db.models import TextChoices
from openpyxl.utils import get_column_letter

from tournaments.imports.reading import headings, shapes

_SAMPLED = 300


class Meaning(TextChoices):
    UNUSED = "unused", "Not used"
    NAME = "name", "Name"
    FIRST = "first", "First name"
    MIDDLE = "middle", "Middle name"
    LAST = "last", "Surname"
    SECOND_LAST = "second-last", "Second surname"
    EMAIL = "email", "Email"
    BORN = "born", "Date of birth"
    MEMBER_NUMBER = "member-number", "Member number"
    PHONE = "phone", "Phone"
    SESSION = "session", "Session"
    TENDER = "tender", "How they paid"
    STATUS = "status", "Ticket status"
    CANCELLED = "cancelled", "Cancelled? (yes or no)"
    COMING = "coming", "Coming, or valid? (yes or no)"
    SPARE_NAME = "spare-name", "Buyer’s or spare name"
    SPARE_FIRST = "spare-first", "Buyer’s first name"
    SPARE_LAST = "spare-last", "Buyer’s surname"
    BUYER_EMAIL = "buyer-email", "Buyer’s email"


# Each in the order in which its parts are joined.
NAME_PARTS = (Meaning.FIRST, Meaning.NAME, Meaning.MIDDLE, Meaning.LAST, Meaning.SECOND_LAST)
SPARE_PARTS = (Meaning.SPARE_FIRST, Meaning.SPARE_NAME, Meaning.SPARE_LAST)


@dataclass(eq=False)
class Column:
    index: int
    title: str
    cells: Sequence[str]  # one for each row under the header
    meaning: Meaning = Meaning.UNUSED

    @property
    def letter(self) -> str:
        return get_column_letter(self.index + 1)

    @property
    def label(self) -> str:
        title = self.title if len(self.title) <= 40 else f"{self.title[:39]}…"
        return self.letter + (f" ({title})" if title else "")

    @cached_property
    def heading(self) -> headings.Heading:
        return headings.read(self.title)

    @cached_property
    def values(self) -> list[str]:
        """The first that say something."""
        said = (one for one in self.cells if one and not shapes.is_nothing(one))
        return list(islice(said, _SAMPLED))

    @property
    def examples(self) -> list[str]:
        return list(dict.fromkeys(filter(None, self.cells[:_SAMPLED])))[:3]

    @property
    def is_constant(self) -> bool:
        return len(self.values) > 2 and len(set(self.values)) == 1
