"""Who may see a table. Every page, download and socket of one asks here."""

from django.http import Http404, HttpRequest

from tables import hooks
from tables.models import Table


def is_seated(request: HttpRequest, table: Table) -> bool:
    return request.user.pk is not None and table.seats.filter(user_id=request.user.pk).exists()


def is_private(table: Table) -> bool:
    """A practice table is unlisted too, but its owner may pass its address on."""
    return not table.listed and table.practice_owner_id is None


def may_watch(request: HttpRequest, table: Table) -> bool:
    if not is_private(table) or is_seated(request, table):
        return True
    return any(is_invited(request, table) for is_invited in hooks.invitation_checks)


def visible_table(request: HttpRequest, code: str) -> Table:
    """To somebody who is not invited, a private table does not exist."""
    table = Table.objects.filter(code=code).defer("snapshot").first()
    if table is None or not may_watch(request, table):
        raise Http404("There is no such table.")
    return table
