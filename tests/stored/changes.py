"""Where today's code means to answer otherwise than dc585a3. Any other difference is a loss."""

from copy import deepcopy

DATA, STATEMENT = "/settings/data/", "/api/v1/wallet/statement/?page_size=200"
# A player changed their random value at a table, and their entry kept the first one. There is one
# value now: the later, which draws use. The first stays in the seating that it drew.
FIRST_VALUE, LATER_VALUE = "Player 1’s ♠ for online-cruise", "a value for this table"
# The standings say more of how a player stands: by event, the rows, the old note and the new.
NOTES = {
    "play": [
        ("online-break", [2], "goes on", "withdrew"),
        ("online-closed", [1], "", "withdrew"),
        ("online-shared", range(4), "", "still in when play stopped"),
    ],
    "cash": [
        ("room-break", [0], "goes on", "withdrew"),
        ("room-finished", [8, 9], "", "not checked in"),
        ("room-mid-round", [7], "", "not checked in"),
        ("room-shared", range(4), "", "still in when play stopped"),
    ],
}


def _replace(row, name, old, new):
    assert row[name] == old
    row[name] = new


def answers_now(answers, site):
    answers = deepcopy(answers)
    # The data download writes a prize as it writes every other amount.
    for own in (one[DATA]["body"] for one in answers.values() if DATA in one):
        for entry in own["entries"]:
            entry["prize"] = "{}.{:02}".format(*divmod(entry["prize"], 100))
    for slug, rows, old, new in NOTES[site]:
        listed = answers["Director"][f"/events/{slug}/standings.csv"]["body"]["rows"]
        for row in rows:
            _replace(listed[row], "Note", old, new)
    data, statement = (answers["Player 1"][address]["body"] for address in (DATA, STATEMENT))
    if site == "play":
        _replace(data["entries"][0], "random_value", FIRST_VALUE, LATER_VALUE)
    else:  # A withdrawal request says what has become of it.
        words = "Held until a cashier pays it", "Paid: Sent"
        _replace(data["wallet"]["statement"][-1], "details", *words)
        _replace(statement["results"][0], "memo", *words)
    return answers


def schema_now(schema):
    """A score sheet may have an eighth seat, and so two of its limits have risen."""
    schema = deepcopy(schema)
    kinds = schema["components"]["schemas"]
    _replace(kinds["Sheet"]["properties"]["seats"], "maxItems", 14, 16)
    _replace(kinds["SheetLine"]["properties"]["tiebreak_place"], "maximum", 7, 8)
    return schema


def rows_migrated_back(rows, site):
    rows = deepcopy(rows)
    if site == "play":
        _replace(rows["tournaments_entry"][0], "value", FIRST_VALUE, LATER_VALUE)
    return rows
