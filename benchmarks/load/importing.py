"""The `import` scene: staff upload and confirm a list of people while other tables play."""

import asyncio
import html
import re
import time
from contextlib import closing
from http.client import HTTPConnection

from benchmarks.load.players import Crowd
from benchmarks.load.scenes import Figures, playing

JOBS = "benchmarks.load.guests"
_TOKEN, _BOUNDARY = "a" * 32, "field"
_HIDDEN = re.compile(r'<input type="hidden" name="(\w+)" value="([^"]*)"')


def _post(port: int, path: str, session: str, fields: dict[str, str]) -> tuple[int, str]:
    parts = [
        f'--{_BOUNDARY}\r\nContent-Disposition: form-data; name="{name}"'
        + "; filename=list.csv" * (name == "file")
        + f"\r\n\r\n{value}\r\n"
        for name, value in fields.items()
    ]
    headers = {
        "Content-Type": f"multipart/form-data; boundary={_BOUNDARY}",
        "Cookie": f"sessionid={session}; csrftoken={_TOKEN}",
        "X-CSRFToken": _TOKEN,
    }
    with closing(HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
        connection.request("POST", path, "".join([*parts, f"--{_BOUNDARY}--\r\n"]), headers)
        answer = connection.getresponse()
        return answer.status, answer.read().decode()


def _import(port: int, path: str, session: str, people: int) -> float:
    """The seconds that confirming takes."""
    lines = (f"Guest {n},guest{n}@example.com,{1950 + n % 50}-04-23" for n in range(people))
    _, preview = _post(port, path, session, {"file": "\n".join(["Name,Email,Born", *lines])})
    fields = {name: html.unescape(value) for name, value in _HIDDEN.findall(preview)}
    del fields["csrfmiddlewaretoken"]
    started = time.perf_counter()
    if (status := _post(port, path, session, fields | {"confirm": ""})[0]) != 302:
        raise RuntimeError(f"An import was answered with {status}.")
    return time.perf_counter() - started


async def importing(people: int, tables: int) -> Figures:
    crowd, figures = Crowd(every=2), Figures(people=people)
    async with playing("embedded", crowd, tables, clock=120) as (running, _):
        desk, port = await running.ask("desk", module=JOBS), running.ports[0]
        for kind, (event, path) in zip(("new", "known"), desk["events"], strict=True):
            tally = crowd.fresh_tally()
            seconds = await asyncio.to_thread(_import, port, path, desk["session"], people)
            await asyncio.sleep(1)  # A move that had to wait for the import counts too.
            crowd.fresh_tally()
            if (stored := await running.ask("imported", event, module=JOBS)) != [people] * 2:
                raise RuntimeError(f"Of {people} people, these entered and paid: {stored}.")
            figures[f"{kind}_seconds"] = round(seconds, 2)
            figures[f"{kind}_worst_move_ms"] = round(1000 * max(tally.latencies), 1)
    return figures
