"""What JSON, or a request, can spell that is not text."""

import json

import pytest

from blackjack.commands import RefusedError
from core import commands, json_input
from core.errors import NotAllowedError
from core.realtime import credentials
from core.values import clean_value
from tables.sockets.requests import read_request
from tests.support.people import make_user

DEEP = json_input.MAX_DEPTH + 1
REFUSED = {
    r'{"format": "\ud800"}': r"holds \ud800",
    r'{"rules": {"\udc00": 1}}': r"holds \udc00",
    r'{"seats": [{"out": "a\u0000"}]}': "not a character of text, at seats[0].out",
    '{"rules": {"hands": 1e999}}': "not finite",
    "[" * DEEP + "1" + "]" * DEEP: "nested too deeply",
    "[" * 30_000: "nested too deeply",
}


@pytest.mark.parametrize(("text", "cause"), REFUSED.items(), ids=range(len(REFUSED)))
def test_the_api_and_files_name_the_cause(db, client, text, cause):
    client.force_login(make_user())
    answer = client.post("/api/v1/practice/", text, content_type="application/json")
    assert answer.status_code == 400
    assert cause in answer.json()["detail"]
    with pytest.raises(commands.BadInputError) as raised:
        commands.parse_json("file", text)
    assert cause in str(raised.value)


def test_a_whole_pair_and_the_deepest_nesting_are_taken():
    value = "🂡"
    for _ in range(json_input.MAX_DEPTH):
        value = [value]
    assert commands.parse_json("file", json.dumps(value)) == value


def test_a_file_of_too_many_values_is_refused_unparsed(monkeypatch):
    monkeypatch.setattr(json, "loads", None)
    with pytest.raises(commands.BadInputError, match="over 4,000,000 values"):
        commands.parse_json("file", "[" + "{}," * 2_000_000 + "{}]")


def test_a_socket_takes_none_of_it():
    for text in (r'{"type": "ready", "value": "\ud800"}', "[" * 1024, "[" * 512 + "]" * 512):
        with pytest.raises(RefusedError):
            read_request(text)
    with pytest.raises(NotAllowedError):
        clean_value(read_request(r'{"type": "ready", "value": "\u0000"}')["value"])


@pytest.mark.parametrize("charset", ["utf-7", "unicode_escape", "bz2"])
def test_a_charset_that_is_none_is_refused(db, client, charset):
    answer = client.generic("POST", "/api/v1/practice/", b"{}", f"text/plain; charset={charset}")
    assert answer.status_code == 415


def test_a_cookie_with_a_nul_signs_nobody_in(db, client, django_assert_num_queries):
    cookie = r'sessionid="abcdefgh\000"'
    with django_assert_num_queries(0):
        assert client.get("/api/v1/wallet/", headers={"Cookie": cookie}).status_code == 401
        assert credentials.offered({b"cookie": cookie.encode()}) == (None, "")
