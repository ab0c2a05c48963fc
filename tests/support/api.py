"""The real server on a free port, and a client for it."""

from contextlib import contextmanager
from copy import copy

import urllib3

from enricher.settings import Settings
from enricher.web.server import serving_in_background

TOKEN = "a-token-for-the-tests"
EDIT_TOKEN = "another-token-for-the-editors"
JSON = {"Content-Type": "application/json"}


class Client:
    headers = None

    def __init__(self, links):
        self.address, self.edit_link = links

    def as_editor(self):
        """With the token from the link that the server prints."""
        editor = copy(self)
        editor.headers = {"Authorization": f"Bearer {self.edit_link.rpartition('token=')[2]}"}
        return editor

    def send(self, method, path, **options):
        options.setdefault("headers", self.headers)
        return urllib3.request(method, self.address + path, retries=False, timeout=60, **options)

    def get(self, path, expect=200, **parameters):
        pairs = [
            (name, one) for name, value in parameters.items() for one in (value if type(value) is list else [value])
        ]
        return self._checked(self.send("GET", path, fields=pairs), expect)

    def post(self, path, expect=200, **body):
        return self._checked(self.send("POST", path, json=body), expect)

    def _checked(self, response, expect):
        assert response.status == expect, response.data
        return response.json()


@contextmanager
def serving(settings, **changes):
    with serving_in_background(Settings(**dict(settings) | {"serve_port": 0} | changes)) as links:
        yield Client(links)
