from django.db.models import Count

from accounts.models import User
from core.prepared import prepared
from tables.models import Seat
from tests.support.people import make_user
from tests.support.tables import make_table


def test_a_query_is_built_once_and_gives_what_the_orm_gives(db):
    def seats(code, users):
        built.append(code)
        return Seat.objects.filter(table__code=code, user__in=users).select_related("table")

    built, quick, users = [], prepared(seats), [make_user(name) for name in ("Ada", "Ben")]
    tables = [make_table(users) for _ in range(2)]
    for table in tables:
        for user in users:
            (seat,) = quick(table.code, [user.pk])
            assert (seat.user_id, seat.table.rules) == (user.pk, table.rules)
            assert (seat.ready, seat.table.starts_by) == (False, table.starts_by)
    assert quick("nothing", [users[0].pk]) == []
    assert len(built) == 1
    assert len(quick(tables[0].code, [user.pk for user in users])) == 2
    assert quick(tables[0].code, []) == []


def test_an_argument_may_be_used_twice_and_beside_constants(db):
    @prepared
    def counted(pk):
        others = User.objects.filter(pk__gte=pk, pk__lte=pk, kind="player")
        return others.annotate(count=Count("seats")).values_list("name", "count")

    ada, ben = make_user("Ada"), make_user("Ben")
    make_table([ben], bots=1)
    assert [counted(ada.pk), counted(ben.pk)] == [[("Ada", 0)], [("Ben", 1)]]
