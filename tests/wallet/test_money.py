from contextlib import suppress

import pytest
from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.test import override_settings
from hypothesis import given
from hypothesis import strategies as st

from wallet.fields import MoneyFormField
from wallet.models import Withdrawal
from wallet.money import MAX_AMOUNT, as_decimal, format_money, parse_money, to_minor


@pytest.mark.parametrize(
    ("currency", "text", "minor"),
    [
        ("PLAY", "10", 1000),
        ("PLAY", "10.5", 1050),
        ("PLAY", "10,50", 1050),
        ("PLAY", "$10.50", 1050),
        ("PLAY", " .5 ", 50),
        ("PLAY", "0", 0),
        ("PLAY", "0.500", 50),
        ("PLAY", "1,234.56", 123456),
        ("PLAY", "1.234,56", 123456),
        ("PLAY", "1\u202f234,5", 123450),
        ("PLAY", "1’234.50", 123450),
        ("PLAY", "1,000,000", 100000000),
        ("PLAY", "１０．５", 1050),
        ("PLAY", "١٠", 1000),
        ("USD", "$10.50", 1050),
        ("USD", "10 usd", 1000),
        ("CAD", "$10", 1000),
        ("EUR", "10,50 €", 1050),
        ("INR", "₹1,00,000", 10000000),
        ("JPY", "¥1,000", 1000),
        ("KWD", "1.250", 1250),
        ("KWD", "1,25", 1250),
    ],
)
def test_amounts_are_read_as_people_type_them(settings, currency, text, minor):
    settings.CUTCARD_CURRENCY = currency
    assert parse_money(text) == minor


@pytest.mark.parametrize(
    ("currency", "text", "reason"),
    [
        ("PLAY", "1,000", "ambiguous.*Type 1000 or 1.00"),
        ("PLAY", "10.500", "ambiguous"),
        ("KWD", "1,250", "ambiguous"),
        ("PLAY", "0.005", "at most 2 decimal places"),
        ("JPY", "10.5", "no decimal places"),
        ("PLAY", "-5", "negative"),
        ("PLAY", "($5)", "negative"),
        ("EUR", "$10", "in EUR, not \\$"),
        ("USD", "10 CAD", "in USD, not CAD"),
        ("PLAY", "9" * 15, "at most"),
        ("PLAY", "9" * 5000, "too long"),
        *[
            ("PLAY", text, "in figures")
            for text in ("", "ten", "1e3", "10k", "5-", "1,2,3", "1.000.5", "10 50", "10²", "NaN")
        ],
    ],
)
def test_a_doubtful_amount_is_refused_with_the_reason(settings, currency, text, reason):
    settings.CUTCARD_CURRENCY = currency
    with pytest.raises(ValidationError, match=reason):
        parse_money(text)


@pytest.mark.parametrize(
    ("currency", "text", "five"),
    [
        ("PLAY", "1,234.56", 500),
        ("USD", "$1,234.56", 500),
        ("JPY", "¥123,456", 5),
        ("KWD", "KWD123.456", 5000),
    ],
)
def test_each_currency_has_its_own_decimals(settings, currency, text, five):
    settings.CUTCARD_CURRENCY = currency
    assert (format_money(123456), to_minor(5)) == (text, five)


@given(st.sampled_from(["PLAY", "EUR", "CAD", "JPY", "KWD", "XOF"]), st.integers(0, MAX_AMOUNT))
def test_whatever_the_site_shows_can_be_typed_back(currency, minor):
    with override_settings(CUTCARD_CURRENCY=currency):
        assert parse_money(format_money(minor)) == parse_money(str(as_decimal(minor))) == minor


@given(st.text("0123456789.,' $-", max_size=12) | st.text(max_size=6))
def test_any_text_gives_an_amount_or_a_reason(text):
    with suppress(ValidationError):
        assert 0 <= parse_money(text) <= MAX_AMOUNT


def test_the_model_field_takes_typed_amounts_in_admin(rf):
    field = admin.site.get_model_admin(Withdrawal).formfield_for_dbfield(
        Withdrawal._meta.get_field("amount"), rf.get("/")
    )
    form_class = type("Form", (forms.Form,), {"amount": field})
    assert 'type="text" name="amount" value="10.50"' in str(form_class(initial={"amount": 1050}))
    form = form_class({"amount": "10,5"}, initial={"amount": 1050})
    assert form.is_valid()
    assert (form.cleaned_data["amount"], form.has_changed()) == (1050, False)


def test_the_form_field_has_limits_and_can_be_locked():
    with pytest.raises(ValidationError, match=r"at least 1\.00"):
        MoneyFormField(min_value=100).clean("0.99")
    with pytest.raises(ValidationError, match=r"at most 1\.00"):
        MoneyFormField(max_value=100).clean("1.01")
    assert MoneyFormField(disabled=True).clean(1050) == 1050
