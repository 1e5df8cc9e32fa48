"""Finding a name as it is heard, so that "zoe" finds Zoë, on SQLite and PostgreSQL alike."""

import re
import unicodedata
from collections import defaultdict
from functools import cache
from typing import Any, TypeVar

from django.contrib import admin
from django.db.models import Field, Model, Q, QuerySet
from django.db.models.lookups import Regex
from django.http import HttpRequest
from django.utils.text import smart_split, unescape_string_literal

M = TypeVar("M", bound=Model)

# Accents, Hebrew and Arabic vowel points, and marks that draw nothing.
_MARKS = "\u0300-\u036f\u05b0-\u05bd\u064b-\u0652\u200c\u200d\ufe00-\ufe0f"
# Unicode does not take these apart, but people type them as the plain letters.
_PLAIN = str.maketrans(
    dict(zip("øłđðħıŧ‘’ʼ“”‐–—", "olddhit'''\"\"---", strict=True))
    | {"æ": "ae", "œ": "oe", "þ": "th"}
)
_LAST_CASED_CHARACTER = 0x1E943
# No name is this long, and a database refuses a pattern of any length.
_MOST_LETTERS = 120


def fold(text: str) -> str:
    """Without case, width or accents. For comparing and sorting, never for showing."""
    apart = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", re.sub(f"[{_MARKS}]", "", apart).translate(_PLAIN))


@cache
def _spellings() -> dict[str, str]:
    """For a plain letter, or a pair such as "ss": the other characters that fold to it."""
    found: dict[str, str] = defaultdict(str)
    for one in map(chr, range(_LAST_CASED_CHARACTER + 1)):
        if unicodedata.decomposition(one) or one.casefold() != one or ord(one) in _PLAIN:
            plain = fold(one)
            if len(plain) == 1 or (len(plain) == 2 and one.isalpha()):
                found[plain] += one
    return dict(found)


def _letter(plain: str) -> str:
    return f"[{re.escape(plain + _spellings().get(plain, ''))}][{_MARKS}]*"


def pattern(text: str) -> str:
    """A regular expression for whatever folds to the same as the text."""
    plain = (fold(text) or text).replace("\0", "\ufffd")[:_MOST_LETTERS]
    parts = []
    while plain:
        taken = plain[:2] if plain[:2] in _spellings() else plain[0]
        part, plain = "".join(map(_letter, taken)), plain[len(taken) :]
        parts.append(f"(?:{part}|[{_spellings()[taken]}])" if len(taken) == 2 else part)
    return "".join(parts)


class _Contains(Regex):
    def __init__(self, lhs: Any, rhs: str) -> None:
        super().__init__(lhs, pattern(rhs))


def ignore_accents(model: type[Model], name: str) -> None:
    """Make `icontains` on this field do so. Admin's searches use that lookup too."""
    field = model._meta.get_field(name)
    assert isinstance(field, Field)
    field.register_lookup(_Contains, "icontains")


class SearchingAdmin(admin.ModelAdmin[M]):
    """Looks for a name among the people, once, and not again for each row that points at them."""

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[M], search_term: str
    ) -> tuple[QuerySet[M], bool]:
        for word in smart_split(search_term):
            if word[0] in "\"'" and word[0] == word[-1]:
                word = unescape_string_literal(word)
            tests = (_has(self.model, path, word) for path in self.get_search_fields(request))
            queryset = queryset.filter(Q(*tests, _connector=Q.OR))
        return queryset, False


def _has(model: Any, path: str, word: str) -> Q:
    """`path` is one of admin's `search_fields`."""
    if path.startswith("="):
        return Q(**{f"{path[1:]}__iexact": word})
    name, _, rest = path.partition("__")
    if not rest:
        return Q(**{f"{name}__icontains": word})
    link = model._meta.get_field(name)
    related = link.related_model.objects.filter(_has(link.related_model, rest, word))
    if link.concrete:
        return Q(**{f"{name}__in": related})
    return Q(**{f"{link.field.target_field.name}__in": related.values(link.field.attname)})
