"""Plays the last five hands of a practice table: python practice_client.py SITE TOKEN

Needs the `websockets` package. Make a token under Settings on the site.
"""

import json
import secrets
import sys
from typing import Any
from urllib.request import Request, urlopen

from websockets.sync.client import connect


def choose(message: dict[str, Any]) -> str:
    """Bet the minimum, never insure, and hit below 17."""
    you, table = message["you"], message["table"]
    options = you["options"]
    if "bet" in options:
        return f"bet {options['bet']['min']}"
    if "decline" in options:
        return "decline"
    box = you["box"] or table["seats"][you["seat"] - 1]["box"]
    return "hit" if box["hands"][table["turn"]["hand"]]["total"] < 17 else "stand"


def main(site: str, token: str) -> None:
    headers = {"Authorization": f"Token {token}", "Content-Type": "application/json"}
    wanted = json.dumps({"format": "series", "last_hands": True}).encode()
    with urlopen(Request(f"{site}/api/v1/practice/", wanted, headers)) as response:
        code = json.load(response)["code"]

    address = f"{site.replace('http', 'ws', 1)}/ws/tables/{code}/"
    with connect(address, additional_headers=headers) as socket:
        socket.send(json.dumps({"type": "ready", "value": secrets.token_hex(12)}))
        for message in map(json.loads, socket):
            if message["type"] not in ("snapshot", "update"):
                continue
            if message["status"] == "finished":
                seat = message["table"]["seats"][message["you"]["seat"] - 1]
                print(f"Place {seat['place']}, with {seat['chips']} chips")
                return
            if message["you"]["options"]:
                move = {"type": "move", "seq": message["seq"], "move": choose(message)}
                socket.send(json.dumps(move))


if __name__ == "__main__":
    main(*sys.argv[1:])
