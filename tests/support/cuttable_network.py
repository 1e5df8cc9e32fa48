"""A network that a test can cut."""

import json
import re


class Wire:
    """Stands between a page and its table's socket."""

    def __init__(self):
        self.cut = False
        self.delivered = []
        self.loses = lambda _: False
        self.rewrites = lambda text: text
        self.swallows = False  # what the page sends

    def lay(self, page):
        page.route_web_socket(re.compile("/ws/tables/"), self._join)

    def _join(self, browser_end):
        if self.cut:
            browser_end.close(code=1011)
            return
        self.browser_end = browser_end
        server_end = browser_end.connect_to_server()
        server_end.on_message(self._deliver)
        browser_end.on_message(lambda text: self.swallows or server_end.send(text))

    def _deliver(self, text):
        if not self.loses(text):
            self.delivered.append(json.loads(text)["type"])
            self.browser_end.send(self.rewrites(text))

    def snap(self):
        self.cut = True
        self.browser_end.close(code=1011)
