"""An open table page is told when its seat, its players or its notices change."""

import re

import pytest
from playwright.sync_api import expect

from accounts import standing
from accounts.models import User
from tables import chat, control, hooks
from tables.models import Table
from tests.support.browser import PHONE, assert_accessible, assert_fits
from tests.support.people import PASSWORD, make_user
from tests.support.table_page import await_turn, expect_logged, moves_of, press, wager

pytestmark = pytest.mark.browser

PUSH = "TS TH TD 8S 8H 8D"


def notice(page):
    return page.locator("#seat-notice")


def sign_out(tab):
    tab.goto("/accounts/logout/")
    tab.get_by_role("main").get_by_role("button", name=re.compile("sign out", re.I)).click()


def sign_in(page):
    page.get_by_label("Email").fill("ada@example.com")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("main").get_by_role("button", name="Sign in").click()


@pytest.mark.parametrize("listed", [True, False], ids=["public", "private"])
def test_a_signed_out_player_is_told_and_gets_the_seat_back(sit_down, listed):
    table, ada, ben = sit_down(PUSH, viewport=PHONE)
    Table.objects.filter(pk=table.pk).update(listed=listed)
    tab = ada.context.new_page()
    sign_out(tab)
    expect(notice(ada)).to_contain_text("You have been signed out")
    assert_accessible(ada)
    tab.goto("/accounts/login/")
    sign_in(tab)
    wager(ada, 1000)
    expect(notice(ada)).to_be_hidden()
    ada.get_by_label("Message").fill("back again")  # A stale page's form would be refused.
    ada.keyboard.press("Enter")
    expect(ben.locator("#chat-lines")).to_contain_text("back again")

    sign_out(tab)
    notice(ada).get_by_role("link", name="Sign in").click()
    sign_in(ada)
    wager(ben, 500)
    await_turn(ada)
    # A private table's chat may be asked for just as the sign-in goes.
    ada.errors[:] = [error for error in ada.errors if listed or "404" not in error]


def test_players_who_are_barred_or_disqualified_are_told_why(sit_down):
    names = ("Ada", "Ben", "Cy", "Di")
    table, ada, ben, cy, di = sit_down("TS TH TC TS TD 8S 8H 8C 9S 8D", names=names, hands=1)
    user = {name: User.objects.get(name=name) for name in names}
    standing.exclude(user["Ada"], 1)
    expect(notice(ada)).to_contain_text("no longer play at this table. This account is self-excl")
    expect(ada.locator("#controls button:visible")).to_have_count(0)
    standing.ban(user["Ben"], "Abuse", by=make_user("Root", is_superuser=True))
    expect(notice(ben)).to_contain_text("no longer play at this table. This account is banned")
    expect(notice(ben).get_by_role("link", name="Sign in")).to_be_hidden()
    control.disqualify(table.pk, user["Cy"].pk, "Took <b>advice</b>")
    told = "The director has disqualified you. Reason: Took <b>advice</b>"
    expect(notice(cy)).to_contain_text(told)

    wager(di, 500)
    press(di, "Stand")
    assert moves_of(table, 1) == moves_of(table, 2) == ["timeout", "timeout"]
    expect(cy.locator("#result-title")).to_have_text("You were disqualified")
    assert not re.search("forfeit|gave up", cy.locator("#log").inner_text())
    cy.set_viewport_size(PHONE)
    cy.reload()
    expect(notice(cy)).to_contain_text(told)
    assert_fits(cy)
    assert_accessible(cy)
    assert not re.search("advice|banned|excluded", di.content())


def test_an_announcement_comes_and_goes_and_chat_says_when_it_has_closed(
    sit_down, visit, monkeypatch
):
    def announce(text):
        monkeypatch.setattr(hooks, "announcements", [lambda tables: dict.fromkeys(tables, text)])
        control.announce([table.pk], text)

    table, ada, _ = sit_down(PUSH)
    announce("Tea is up")
    late = visit(table.get_absolute_url())
    for page in (ada, late):
        expect(page.locator("#announcement")).to_contain_text("Tea is up")
        expect(page.locator("#announcement")).to_be_visible()
    ada.get_by_role("button", name="OK").click()
    ada.reload()
    expect_logged(ada, "Director: Tea is up")
    expect(ada.locator("#announcement")).to_be_hidden()
    announce("")
    expect(late.locator("#announcement")).to_be_hidden()
    announce("Last hand")
    expect(ada.locator("#announcement")).to_be_visible()

    monkeypatch.setattr(chat, "OPEN_AFTER_END_SECONDS", 0)
    control.abandon(table.pk)
    for page in (ada, late):
        expect(page.locator("#result")).to_be_visible()
        expect(page.locator("#announcement")).to_be_hidden()
        expect(page.get_by_text("its chat is closed")).to_be_visible()
    expect(ada.get_by_label("Message")).to_be_hidden()


def test_a_closed_accounts_name_leaves_an_open_page(sit_down, visit):
    table, ada, ben = sit_down(PUSH, names=("Ada", "Benedict"), hands=1, cuts=[1])
    ben.get_by_label("Message").fill("my last words")
    ben.keyboard.press("Enter")
    expect(ada.get_by_role("button", name=re.compile("^Mute .Benedict"))).to_have_text("Mute")
    expect(ben.locator("#chat-lines")).to_contain_text("my last words")
    expect(ben.locator("#chat-lines button")).to_have_count(0)
    control.disqualify(table.pk, User.objects.get(name="Benedict").pk)
    wager(ada, 500)
    press(ada, "Stand")
    ada.get_by_role("button", name="Earlier hands").click()
    expect(ada.locator("#earlier-rows")).to_contain_text("Benedict")

    standing.close(User.objects.get(name="Benedict"))
    for page in (ada, visit(table.get_absolute_url())):
        expect(page.locator("#places")).to_contain_text("Former player")
        assert not re.search("Benedict|my last words", page.content())
