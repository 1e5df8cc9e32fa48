import re
import time
from uuid import uuid4

import pytest
from allauth.mfa.totp.internal import auth as totp
from django.core import mail
from playwright.sync_api import expect

from accounts.models import User
from tests.support.browser import PHONE, assert_accessible, assert_fits
from tests.support.people import PASSWORD, make_staff, make_user
from wallet import audit, cashier

pytestmark = pytest.mark.browser


def press(page, name):
    page.get_by_role("main").get_by_role("button", name=name).click()


def follow(page, name):
    page.get_by_role("link", name=name).click()


def check(page, heading):
    expect(page.get_by_role("heading", level=1)).to_have_text(heading)
    page.wait_for_load_state()
    assert_fits(page)
    assert_accessible(page)


def test_from_sign_up_through_two_factor_to_closing_on_a_phone(visit):
    page = visit("/accounts/signup/?next=/wallet/", viewport=PHONE, timezone_id="Asia/Tokyo")
    check(page, "Sign up")
    page.get_by_label("Public name").fill("<b>Zoë</b> of the long name")
    page.get_by_label("Date of birth").fill("1990-05-17")
    page.get_by_label("Email").fill("zoe@example.com")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign up")
    expect(page.get_by_role("heading", level=1)).to_have_text("Check your mail")
    page.goto(re.search(r"http://\S+", mail.outbox[0].body)[0])
    press(page, "Confirm")
    check(page, "Wallet")
    expect(page.locator("[data-balance]")).to_have_text("1,000.00")
    brand, account = (page.locator(part).bounding_box() for part in (".brand", ".account-nav"))
    assert account["y"] < brand["y"] + brand["height"] / 2, "The header's first row has wrapped."

    follow(page, "<b>Zoë</b> of the long name")
    check(page, "Settings")
    expect(page.get_by_label("Time zone")).to_have_value("Asia/Tokyo")
    follow(page, "Two-factor sign-in")
    follow(page, "Activate")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Confirm")
    check(page, "Activate Authenticator App")
    secret = page.get_by_label("Authenticator secret").input_value()
    code = totp.format_hotp_value(totp.hotp_value(secret, int(time.time()) // 30))
    page.get_by_label("Authenticator code").fill(code)
    press(page, "Activate")
    recovery_code = page.get_by_label("Unused codes").input_value().split()[0]

    page.goto("/settings/")
    press(page, "Sign out")
    expect(page.get_by_text("You have signed out")).to_be_visible()
    page.goto("/settings/close/")
    page.get_by_label("Email").fill("zoe@example.com")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")
    page.get_by_label("Code").fill(recovery_code)
    press(page, "Sign in")
    page.get_by_label("Your password").fill(PASSWORD)
    press(page, "Close my account")
    expect(page.get_by_text("Your account is closed")).to_be_visible()
    assert User.objects.get().email is None


def test_a_withdrawal_goes_from_the_player_to_the_cashier(visit, settings):
    settings.CUTCARD_CURRENCY = "EUR"
    user, staff = make_user(), make_staff("Cashier", "wallet.act_as_cashier")
    cashier.record(user, 100_00, paid_in=True, method="cash", note="", token=uuid4(), by=staff)
    page = visit("/wallet/withdraw/", user, PHONE)
    page.get_by_label("Amount").fill("1,000")
    page.get_by_label("How should we pay you?").fill("Cash at the desk")
    press(page, "Request withdrawal")
    expect(page.get_by_text("is ambiguous")).to_be_visible()
    check(page, "Withdraw")
    page.get_by_label("Amount").fill("10,50")
    press(page, "Request withdrawal")
    expect(page.locator("[data-balance]")).to_have_text("€89.50")
    expect(page.get_by_text("Held for withdrawal")).to_be_visible()

    desk = visit("/settings/", staff)
    desk.route("**/favicon.ico", lambda route: route.fulfill(status=204))
    desk.goto("/admin/wallet/withdrawal/")
    follow(desk, "€10.50 for Ada")
    desk.get_by_label("Decision").select_option("approve")
    press(desk, "Decide")
    expect(desk.get_by_text("Now pay €10.50 for Ada")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Held for withdrawal")).to_be_hidden()
    assert list(audit.problems()) == []
