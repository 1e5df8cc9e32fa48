from datetime import date
from uuid import uuid4

import pytest

from accounts import addresses, profiles, standing
from accounts.models import User
from core.errors import NotAllowedError
from tables.models import Seat
from tests.support.desk import hidden_fields, member
from tests.support.events import audit_problems, enter_all, funded_users, make_event, play
from tests.support.people import make_user
from tests.support.qualifiers import correct_night, sweep
from tests.tournaments.desk.front import rooms
from tests.tournaments.desk.front.conftest import words
from tests.tournaments.members.conftest import guest, member_url
from tournaments.entries import registering
from tournaments.models import Assignment, Entry, Season
from tournaments.money import cash, owing, report
from tournaments.running import lifecycle, scorekeeping
from tournaments.seasons import finals, table
from wallet import audit, ledger, spending
from wallet.models import Account, Line

# Every column that names a person. A new one belongs in `members.merging`, or here with its reason.
MOVED = {
    "tournaments.Entry.user",
    "tournaments.WonSeat.holder",
    "bracket.Entrant.user",
    "tables.Seat.user",
    "wallet.SpendingLimit.user",
    "accounts.FormerAddress.user",
    "accounts.User.merged_into",
}
LEFT = {
    "append-only": ["wallet.Account.user", "tournaments.Act.player"],
    "erased": ["account.EmailAddress.user", "mfa.Authenticator.user", "authtoken.Token.user"],
    "of somebody who signs in, and so is never the duplicate": [
        *("tables.Table.practice_owner", "tables.ChatLine.user"),
        *("wallet.Withdrawal.user", "deposits.Deposit.user", "study.Review.practice_owner"),
    ],
    "of staff, who are never the duplicate": [
        *("tournaments.Event.director", "tournaments.Item.handed_over_by", "tournaments.Act.by"),
        *("wallet.Transaction.by", "wallet.Withdrawal.decided_by", "admin.LogEntry.user"),
        *("accounts.User_groups.user", "accounts.User_user_permissions.user"),
        *("accounts.User.id_checked_by", "tournaments.TillCount.by", "tournaments.Notice.by"),
        *("tournaments.Assignment.user", "tournaments.StaffLink.by"),
        "tournaments.StaffLink.person",
        "tournaments.Notice.by",
    ],
}


def test_every_relation_to_a_person_is_moved_or_deliberately_left():
    relations = [one for one in User._meta.get_fields(include_hidden=True) if not one.concrete]
    found = {f"{one.related_model._meta.label}.{one.field.name}" for one in relations}
    assert found == MOVED.union(*LEFT.values())


@pytest.fixture
def twins(club):
    return guest("Zoë Ray"), guest("Zoe Ray")


def entry(event, user):
    return Entry.objects.select_related("event", "user").get(event=event, user=user)


def pay_out(club, event, user):
    own = entry(event, user)
    cash.settle(event.pk, own.pk, owing.of(own).net, cash.latest(own), by=club.cashier)


def remove(club, event, user):
    keys = event.pk, entry(event, user).pk, "Left"
    registering.remove(*keys, by=club.cashier, token=uuid4(), handed_back=0)


def check_books(duplicate):
    assert [*audit.problems(), *audit_problems()] == []
    held = ledger.balances(list(Account.objects.filter(user=duplicate)))
    assert not any(held.values())


def test_results_and_money_follow_and_the_ledger_only_grows(club, twins):
    kept, duplicate = twins
    unpaid = club.finish(club.night(duplicate, "Bo"), duplicate)
    paid = club.finish(club.night(duplicate, "Cy", "Di"), duplicate)
    pay_out(club, paid, duplicate)
    remove(club, left := club.night(duplicate, "Ed"), duplicate)
    events, lines = (unpaid, paid, left), list(Line.objects.order_by("pk").values())
    totals = [report.totals(one) for one in events]
    club.merge(kept, duplicate)
    assert list(Line.objects.order_by("pk").values()[: len(lines)]) == lines
    assert [report.totals(one) for one in events] == totals
    assert [owing.open_sums(one) for one in events] == [{kept.pk: 20_00}, {}, {kept.pk: 11_00}]
    assert [entry(one, kept).entrant.user for one in events] == [kept] * 3
    assert ledger.wallet_balance(kept) == 20_00
    check_books(duplicate)
    assert cash.undoable(entry(paid, kept)) is None
    assert "paid in cash" in club.desk(paid).cash_page(entry(paid, kept)).text
    pay_out(club, unpaid, kept)
    assert (ledger.wallet_balance(kept), report.totals(unpaid)["Cash in the till"]) == (0, 2_00)
    check_books(duplicate)


@pytest.mark.parametrize(("is_paid", "owes"), [(False, None), (True, -20_00)])
def test_a_later_correction_takes_the_prize_from_the_record_that_stayed(club, twins, is_paid, owes):
    (kept, duplicate), bo = twins, guest("Bo")
    event = club.finish(club.night(duplicate, bo), duplicate)
    if is_paid:
        pay_out(club, event, duplicate)
    club.merge(kept, duplicate)
    club.correct(event, bo)
    assert (owing.open_sums(event).get(kept.pk), ledger.wallet_balance(kept)) == (owes, 0)
    check_books(duplicate)


def test_a_debt_that_was_written_off_counts_again_after_a_merge(club, twins):
    (kept, duplicate), bo = twins, guest("Bo")
    event = club.finish(club.night(duplicate, bo), duplicate)
    pay_out(club, event, duplicate)
    club.correct(event, bo)
    own = entry(event, duplicate)
    cash.write_off(event.pk, own.pk, 20_00, cash.latest(own), "Gone", by=club.director)
    club.merge(kept, duplicate)
    club.correct(event, kept)
    assert (owing.open_sums(event), ledger.wallet_balance(kept)) == ({}, 0)
    check_books(duplicate)


def test_a_prize_that_has_left_the_wallet_is_not_owed_again(club, twins):
    kept, duplicate = twins
    event = club.finish(club.night(duplicate, "Bo"), duplicate)
    legs = [(ledger.player_account(duplicate), -15_00), (ledger.outside_account(), 15_00)]
    ledger.post("transfer", ledger.Kind.WITHDRAWAL, "Bank transfer", legs)
    club.merge(kept, duplicate)
    assert (owing.open_sums(event), ledger.wallet_balance(kept)) == ({}, 5_00)
    check_books(duplicate)


@pytest.mark.parametrize("winner", [0, 1])
def test_of_two_entries_in_a_finished_event_the_better_counts(club, twins, winner):
    kept, duplicate = twins
    event = club.finish(club.night(kept, duplicate, "Bo"), twins[winner], twins[1 - winner])
    club.merge(kept, duplicate)
    assert [entry(event, one).place for one in twins] == [1, 2]
    assert (owing.open_sums(event), duplicate.name) == ({kept.pk: 30_00}, "Zoë Ray")
    assert not User.objects.filter(name="Merging").exists()
    check_books(duplicate)


def test_two_entries_in_an_open_event_wait_until_one_is_removed(club, twins):
    kept, duplicate = twins
    event = club.night(kept, duplicate, "Bo")
    with pytest.raises(NotAllowedError, match=r"Both are on the list .* Remove an entry first"):
        club.merge(kept, duplicate)
    remove(club, event, kept)
    club.merge(kept, duplicate)
    assert [entry(event, one).status for one in twins] == ["entered", "withdrawn"]
    assert owing.open_sums(event) == {kept.pk: 11_00}
    assert len(club.desk(event).get("sell", q="zoe").context["matches"]) == 1
    remove(club, event, kept)
    assert owing.open_sums(event) == {kept.pk: 22_00}
    check_books(duplicate)


def test_somebody_who_is_at_a_table_plays_on_and_the_proof_is_the_same(club, twins):
    kept, duplicate = twins
    rooms.seat(event := club.night(duplicate, "Bo", "Cy"))
    address = f"{event.get_absolute_url()}rounds/1/proof.json"
    proof = club.client.get(address).json()
    club.merge(kept, duplicate)
    assert str(club.client.get(address).json()) == str(proof).replace("Zoe Ray", "Zoë Ray")
    scorekeeping.enter(event.pk, *club.sheet(event, kept), club.director)
    lifecycle.advance(event.pk)
    assert entry(event, kept).prize == 30_00
    check_books(duplicate)


def test_an_account_takes_over_a_walk_ins_seats_at_online_tables(club, clock):
    players, ada = funded_users(2), make_user("Ada")
    event = make_event()
    enter_all(event, players)
    play(event, clock)
    User.objects.filter(pk=players[0].pk).update(kind="walk_in")
    table = Seat.objects.get(user=players[0]).table
    log, held = list(table.moves.values()), ledger.wallet_balance(players[0])
    club.merge(ada, players[0])
    assert (ada.seats.get().table, list(table.moves.values())) == (table, log)
    assert ledger.wallet_balance(ada) == held
    check_books(players[0])


@pytest.mark.parametrize("barred", [0, 1])
@pytest.mark.parametrize("how", ["ban", "exclusion"])
def test_a_bar_on_either_holds_for_both(club, twins, barred, how):
    event = club.night(twins[1 - barred], "Bo")
    if how == "ban":
        standing.ban(twins[barred], "Cheating", by=club.director)
    else:
        standing.exclude(twins[barred], 30)
    page = club.client.get(member_url("merge", *twins))
    assert "the entry is withdrawn. 11.00 is owed in cash" in words(page)
    club.merge(*twins)
    kept = twins[0]
    assert (kept.ban_reason, bool(kept.excluded_until)) == (
        "Cheating" * (how == "ban"),
        how != "ban",
    )
    assert (entry(event, kept).status, owing.open_sums(event)) == ("withdrawn", {kept.pk: 11_00})
    check_books(twins[1])


def test_a_won_seat_and_the_entry_that_it_paid_for_follow(club, twins):
    (kept, duplicate), bo, final = twins, guest("Bo"), club.night()
    prizes = [{"places": [{"seat_in": final.slug}]}]
    qualifier = club.finish(club.night(duplicate, bo, shares=[], prizes=prizes), duplicate)
    lifecycle.advance(final.pk)
    club.merge(kept, duplicate)
    assert kept.won_seats.get().attempt.entry == entry(final, kept)
    check_books(duplicate)
    remove(club, final, kept)
    club.correct(qualifier, bo)
    assert (kept.won_seats.get().status, bo.won_seats.count()) == ("taken_back", 1)
    check_books(duplicate)


def test_an_ended_seasons_seat_follows_the_points_of_both_records(club, twins):
    (kept, duplicate), bo = twins, guest("Bo")
    season = Season.objects.create(
        name="Winter", slug="winter", points="10, 8", seats=1, final=club.night()
    )
    club.finish(club.night(kept, bo, season=season), bo)
    club.finish(club.night(duplicate, cy := guest("Cy"), kept, season=season), duplicate, kept, cy)
    club.finish(club.night(duplicate, bo, season=season), bo)
    finals.end(season.pk, club.director)
    assert "may change who has a seat" in club.client.get(member_url("merge", *twins)).text
    club.merge(kept, duplicate)
    points = {row.user_id: row.hundredths for row in table.rows(season)}
    assert points == {kept.pk: 26_00, bo.pk: 20_00, cy.pk: 0}
    assert season.won_seats.get(overturned=False).holder == kept
    check_books(duplicate)


def test_a_spending_limit_follows_with_what_was_spent(club, twins):
    kept, duplicate = twins
    spending.set_limit(duplicate, 15_00, 7)
    club.night(duplicate)
    club.merge(kept, duplicate)
    with pytest.raises(NotAllowedError, match=r"You have 4\.00 left"):
        spending.check_spending_limit(kept, 11_00)


def test_details_fill_gaps_and_closing_erases_every_record(club):
    ada = make_user("Ada", member_number="1")
    first = guest("A. K.", legal_name="Ada King", phone="555 0142", has_public_profile=False)
    second = guest("Ada King", email="old@example.com", member_number="2", born=date(1970, 1, 1))
    club.finish(club.night(second, bo := guest("Bo")), bo)
    club.merge(second, first)
    assert (second.name, second.legal_name) == ("A. K.", "Ada King")
    club.merge(ada, second)
    found = ada.name, ada.legal_name, ada.member_number, ada.phone, ada.born.year
    assert (*found, ada.has_public_profile) == ("Ada", "Ada King", "1", "555 0142", 1990, False)
    assert addresses.former_owners(["old@example.com"]) == {"old@example.com": [ada]}
    assert len(profiles.personal_data(ada)["merged_records"]) == 2
    assert club.client.get(f"/players/{first.pk}/").url == f"/players/{ada.pk}/"
    standing.close(ada)
    rows = User.objects.filter(pk__in=[ada.pk, first.pk, second.pk])
    left = rows.values_list("name", "legal_name", "member_number", "phone", "email", "search_key")
    gone = f"Former player {ada.pk}"
    assert set(left) == {(gone, "", None, "", None, f" {gone.lower()}")}


def test_who_cannot_be_merged(club, twins):
    kept, duplicate = twins
    ada, root = make_user("Ada"), make_user("Root", staff=True, is_superuser=True)
    club.night(duplicate, playing := member("Cashier", "Playing"))
    refused = [
        (kept, kept, None, "two different people"),
        (kept, ada, None, "always the one that stays"),
        (make_user("Bea"), ada, None, "Both of these sign in"),
        (club.cashier, duplicate, None, "into your own"),
        (club.director, duplicate, None, "Only a superuser"),
        (club.director, duplicate, root, "cannot play in it"),
        (kept, duplicate, playing, "somebody else must merge"),
    ]
    for *people, why in refused:
        with pytest.raises(NotAllowedError, match=why):
            club.merge(*people)
    assert not User.objects.exclude(merged_into=None).exists()
    assert club.client.get(member_url("merge", kept, ada)).url == member_url("merge", ada, kept)


def test_staff_who_are_limited_to_events_see_and_merge_only_in_those(club, twins):
    own, other = club.night(twins[0]), club.night(twins[1])
    Assignment.objects.create(user=club.cashier, event=own)
    assert club.client.get(member_url("change", twins[1])).context["entries"] == []
    assert club.client.get(member_url("winnings"), {"year": 2030}).status_code == 403
    with pytest.raises(NotAllowedError, match="your role does not include"):
        club.merge(*twins)
    club.merge(*reversed(twins))
    assert [event.entries.get().user for event in (own, other)] == [twins[1]] * 2


def test_a_stale_preview_and_a_second_press_do_nothing(club, twins):
    kept, duplicate = twins
    address, event = (
        member_url("merge", *twins),
        club.finish(club.night(duplicate, "Bo"), duplicate),
    )
    page = club.client.get(address)
    assert "20.00 is still owed to them" in words(page)
    pay_out(club, event, duplicate)
    page = club.client.post(address, hidden_fields(page), follow=True)
    assert "Something has changed, so nothing was merged" in page.text
    sent = hidden_fields(page)
    assert "now one" in club.client.post(address, sent, follow=True).text
    lines = Line.objects.count()
    assert "Already merged" in club.client.post(address, sent, follow=True).text
    other_way = club.client.post(member_url("merge", duplicate, kept), sent, follow=True)
    assert "merged already" in other_way.text
    assert Line.objects.count() == lines


def qualifier_for(club, final, *people):
    """The first of them wins its seat."""
    prizes = [{"places": [{"seat_in": final.slug}]}]
    night = club.finish(club.night(*people, shares=[], prizes=prizes), *people)
    sweep()
    return night


@pytest.mark.parametrize("holder", [0, 1])
def test_a_seat_is_paid_as_its_price_if_the_other_record_has_bought_an_entry(club, twins, holder):
    final = club.night(twins[1 - holder])
    night = qualifier_for(club, final, twins[holder], guest("Bo"))
    remove(club, final, twins[holder])
    club.merge(*twins)
    sweep()
    assert twins[0].won_seats.get().status == "paid"
    assert owing.open_sums(night) == {twins[0].pk: 11_00}
    check_books(twins[1])


def test_a_walk_ins_seat_in_an_online_event_enters_the_account_that_takes_it_over(club):
    final, ada, duplicate = make_event(), make_user("Ada"), guest("Ada K")
    qualifier_for(club, final, duplicate, guest("Bo"))
    assert duplicate.won_seats.get().waits == "barred"
    club.merge(ada, duplicate)
    sweep()
    assert entry(final, ada).is_on_a_won_seat
    check_books(duplicate)


def test_a_seat_that_a_correction_gives_to_the_entry_left_behind_is_the_persons(club, twins):
    (kept, duplicate), final = twins, club.night()
    night = qualifier_for(club, final, bo := guest("Bo"), kept, duplicate)
    club.merge(kept, duplicate)
    correct_night(night, duplicate, bo, kept, answer="take_back")
    assert entry(final, kept).is_on_a_won_seat
    check_books(duplicate)


def test_of_two_seats_from_one_season_the_one_in_use_stays(club, twins):
    (kept, duplicate), bo, final = twins, guest("Bo"), club.night()
    season = Season.objects.create(name="W", slug="w", points="10, 1", seats=2, final=final)
    for one in (duplicate, kept):
        club.finish(club.night(one, bo, season=season), one)
    finals.end(season.pk, club.director)
    sweep()
    remove(club, final, duplicate)
    club.merge(kept, duplicate)
    sweep()
    seats = kept.won_seats.values_list("status", "overturned")
    assert list(seats) == [("taken_back", True), ("used", False)]
    check_books(duplicate)
