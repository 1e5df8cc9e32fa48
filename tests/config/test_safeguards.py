import logging
import sys

import httpx
import pytest
from django.db import OperationalError
from django.http import HttpResponse
from django.test import Client
from django.urls import include, path
from django.views.decorators.clickjacking import xframe_options_exempt

from config import routing
from config.logs import DiscreetFormatter, RepeatFilter

HIDDEN = "QS-" + "hidden"


def fail(request):
    card = HIDDEN
    try:
        raise KeyError(card)
    except KeyError as error:
        raise ValueError(card) from error


def plain(request):
    return HttpResponse()


urlpatterns = [
    path("fail/", fail),
    path("plain/", plain),
    path("embed/", xframe_options_exempt(plain)),
    path("pay/", include(([path("", plain)], "deposits"))),
]


def policy(client, address):
    parts = client.get(address)["Content-Security-Policy"].split("; ")
    return {name: sources for name, *sources in map(str.split, parts)}


@pytest.mark.urls(__name__)
def test_the_policy_opens_only_for_the_embed_and_for_payments(client, settings):
    settings.CUTCARD_PAYMENT_ORIGINS = ["https://pay.example"]
    strict = policy(client, "/plain/")
    assert strict["default-src"] == strict["form-action"] == ["'self'"]
    assert strict["connect-src"] == ["'self'", "ws://testserver"]
    assert strict.pop("frame-ancestors") == ["'none'"]
    assert policy(client, "/embed/") == strict
    paying = policy(client, "/pay/")
    assert "https:" in paying["form-action"]
    assert paying["default-src"] == ["'self'", "https://pay.example"]


@pytest.mark.urls(__name__)
@pytest.mark.parametrize("debug", [False, True])
def test_X5_an_error_shows_no_hidden_value_on_its_page_or_in_the_log(settings, caplog, debug):
    settings.DEBUG = debug
    response = Client(raise_request_exception=False).get("/fail/")  # With no database.
    assert response.status_code == 500
    assert ("ValueError" if debug else "Something went wrong") in response.text
    log = "".join(map(DiscreetFormatter().format, caplog.records))
    assert all(clue in log for clue in ("/fail/", "in fail", "KeyError", "ValueError"))
    assert HIDDEN not in response.text + log


def logged(error, message="Task raised %r"):
    try:
        raise error
    except Exception:
        record = logging.LogRecord(
            "celery", logging.ERROR, "", 0, message, (error,), sys.exc_info()
        )
    return record


def test_X5_a_log_line_keeps_the_cause_of_an_outage_but_not_the_statement():
    text = DiscreetFormatter().format(logged(OperationalError(f"disk full\nCONTEXT: {HIDDEN}")))
    assert "disk full" in text
    assert HIDDEN not in text + DiscreetFormatter().format(logged(KeyError(HIDDEN)))


def test_a_repeated_line_is_logged_once(monkeypatch):
    monkeypatch.setattr("config.logs.REPEAT_SECONDS", 10**12)
    repeats = RepeatFilter()
    assert [repeats.filter(logged(OSError(text))) for text in "aab"] == [True, False, True]


def test_static_files_are_revalidated_and_bodies_are_limited(site, monkeypatch):
    with httpx.Client(base_url=site, trust_env=False, timeout=30) as web:
        script = web.get("/static/js/site.js")
        assert "javascript" in script.headers["content-type"]
        again = web.get(script.url, headers={"If-None-Match": script.headers["etag"]})
        assert again.status_code == 304
        assert web.get("/static/admin/css/base.css").status_code == 200
        assert web.get("/static/%2e%2e/manage.py").status_code == 404
        assert "The form has expired" in web.post("/accounts/login/").text
        monkeypatch.setattr(routing, "MAX_BODY_BYTES", 1000)
        assert web.post("/accounts/login/", content=b"x" * 1001).status_code == 413
