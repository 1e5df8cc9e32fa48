"""A browser, and the site running in this process as `make run` runs it."""

import os
import shutil
from contextlib import suppress
from functools import cache

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.conf import settings
from django.test import Client
from playwright.sync_api import Error, expect, sync_playwright

from config import celery_app
from tests.support.site import running_site

PHONE = {"width": 360, "height": 740}
DESKTOP = {"width": 1280, "height": 800}
PATIENCE_MS = 30_000
# A name for loopback that Chromium trusts no more than an address on a room's Wi-Fi.
ROOM = "room.test"


def _program(variable, *names):
    path = os.environ.get(variable) or next(filter(None, map(shutil.which, names)), None)
    return path or pytest.skip(f"Install {names[0]} with apt, or set {variable} to its path.")


def _chromium(playwright):
    # The shell is the same engine with no window around it, and takes half the processor time.
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    path = _program("CHROMIUM", *names)
    arguments = ["--disable-quic", f"--host-resolver-rules=MAP {ROOM} 127.0.0.1"]
    arguments.append("--no-proxy-server")
    return playwright.chromium.launch(executable_path=path, args=arguments)


def _firefox(playwright):
    # This channel drives a stock Firefox, over WebDriver BiDi.
    path = _program("FIREFOX", "firefox-esr", "firefox")
    return playwright.firefox.launch(channel="moz-firefox", executable_path=path)


def go_to(page, address):
    """As `page.goto`. Firefox can report one navigation under two ids, which Playwright rejects."""
    with page.expect_navigation():
        page.evaluate("(address) => { setTimeout(() => location.assign(address)); }", address)


LAUNCHERS = {"chromium": _chromium, "firefox": _firefox}


@pytest.fixture(scope="module")
def browser():
    launch = LAUNCHERS[os.environ.get("CUTCARD_TEST_BROWSER", "chromium")]
    expect.set_options(timeout=PATIENCE_MS)
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright keeps an event loop open in this thread, which the ORM takes for async code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        launched = launch(playwright)
        yield launched
        launched.close()


@pytest.fixture
def site(transactional_db, settings):
    """The address of the live site, with its sweeps running."""
    assert celery_app.conf.task_always_eager
    with running_site() as address:
        settings.CUTCARD_SITE_URL = address
        yield address


@pytest.fixture
def visit(browser, site):
    """`visit("/", user, PHONE)` opens a page in a browser of its own.

    The test fails if any page throws or logs an error that `page.errors` still holds at its end.
    """
    pages = []

    def open_page(path, user=None, viewport=DESKTOP, **options):
        context = browser.new_context(base_url=site, viewport=viewport, **options)
        context.set_default_timeout(PATIENCE_MS)
        if user is not None:
            context.add_cookies([{**session_cookie(user), "url": site}])
        page = context.new_page()
        page.errors = []
        page.on("pageerror", lambda error: page.errors.append(str(error)))
        page.on("console", lambda line: line.type == "error" and page.errors.append(line.text))
        pages.append(page)
        page.goto(path)
        return page

    yield open_page
    errors = [error for page in pages for error in page.errors]
    for page in pages:
        page.context.close()
    assert errors == []


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    """A wait that runs out says only what was missing, so the report adds what each page shows."""
    try:
        return (yield)
    except (Error, AssertionError):
        contexts = item.funcargs["browser"].contexts if "browser" in item.funcargs else []
        for page in (page for context in contexts for page in context.pages):
            with suppress(Error):
                item.add_report_section("call", page.url, page.inner_text("body", timeout=2_000))
        raise


def session_cookie(user):
    client = Client()
    client.force_login(user)
    name = settings.SESSION_COOKIE_NAME
    return {"name": name, "value": client.cookies[name].value}


@cache
def _axe():
    return Axe()


def assert_accessible(page):
    # Preloading adds a style element, which the site's content security policy blocks.
    results = _axe().run(page, options={"resultTypes": ["violations"], "preload": False})
    assert results.violations_count == 0, results.generate_report()


def assert_fits(page):
    """No sideways scroll."""
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
