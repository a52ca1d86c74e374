"""Opens pages as a signed-in person: over bare HTTP, or in Chromium."""

import json
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from typing import NamedTuple
from urllib.parse import urlsplit

from playwright.sync_api import Page, sync_playwright

from benchmarks.figures import Unavailable
from tests.browser.conftest import PROGRAMS
from tests.server import Installation

_SIGN_IN = """
import json
from django.test import Client
from workspaces.models import User
cookies = {}
for user in User.objects.all():
    client = Client()
    client.force_login(user)
    cookies[user.username] = client.cookies.output(attrs=[], header="").strip()
print(json.dumps(cookies))
"""


class Person(NamedTuple):
    url: str
    cookie: str

    def open(self, path: str) -> str:
        with closing(HTTPConnection(urlsplit(self.url).netloc, timeout=60)) as connection:
            connection.request("GET", path, headers={"Cookie": self.cookie})
            response = connection.getresponse()
            content = response.read()
        assert response.status == 200, f"{path} answered {response.status}."
        return content.decode()


def signed_in(server: Installation) -> dict[str, Person]:
    """Everyone, by username."""
    cookies = json.loads(server.shell(_SIGN_IN))
    return {name: Person(server.url, cookie) for name, cookie in cookies.items()}


@contextmanager
def browser_page(person: Person) -> Iterator[Page]:
    if not (program := next(filter(None, map(shutil.which, PROGRAMS)), None)):
        raise Unavailable("Chromium is not on PATH.")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program).new_page(base_url=person.url)
        name, _, value = person.cookie.partition("=")
        page.context.add_cookies([{"name": name, "value": value, "url": person.url}])
        yield page
