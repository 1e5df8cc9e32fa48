"""Pages' forms, filled in and sent as a browser would."""

from html.parser import HTMLParser


class _Inputs(HTMLParser):
    def __init__(self):
        super().__init__()
        self.values, self.select, self.textarea = {}, None, None
        self.earlier_rows = {}  # by name, where each row of a list has an input of that name

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        name = None if "disabled" in given else given.get("name")
        is_cell = tag == "select" or given.get("type") in ("text", "number")
        if is_cell and name in self.values:
            self.earlier_rows.setdefault(name, []).append(self.values.pop(name))
        if tag == "select":
            self.select = name and (name, "multiple" in given)
        elif tag == "option" and self.select:
            name, multiple = self.select
            if multiple and "selected" in given:
                self.values.setdefault(name, []).append(given["value"])
            elif not multiple and ("selected" in given or name not in self.values):
                self.values[name] = given["value"]
        elif tag == "textarea" and name:
            self.textarea, self.values[name] = name, ""
        elif tag == "input" and name and given["type"] == "checkbox":
            if "checked" in given:
                self.values[name] = given.get("value", "on")
        elif tag == "input" and name and given["type"] != "submit":
            self.values[name] = given.get("value", "")

    def handle_data(self, data):
        if self.textarea:
            self.values[self.textarea] = "\r\n".join(data.removeprefix("\n").splitlines())

    def handle_endtag(self, tag):
        self.textarea = None


def inputs_of(page):
    """What a browser would send from this response if nobody touched it."""
    parser = _Inputs()
    parser.feed(page.text)
    rows = {name: [*earlier, parser.values[name]] for name, earlier in parser.earlier_rows.items()}
    return parser.values | rows


def resend(client, page, **typed):
    """Send this page's form back, with these changes. `None` unticks a box."""
    values = {name: value for name, value in (inputs_of(page) | typed).items() if value is not None}
    return client.post(page.wsgi_request.get_full_path(), values)
