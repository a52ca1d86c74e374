"""Every repository on GitHub, answered in this process, so that no input reaches a network."""

import json
import re
from types import SimpleNamespace
from unittest.mock import patch
from urllib.parse import urlsplit

from agents.github.rest import client
from tests.github import PERMISSIONS, REPOSITORY_ID, account
from workspaces.outbound import Reply, Unreachable


def answering_for_github():
    return patch.object(client, "outbound", SimpleNamespace(call=_call, Unreachable=Unreachable))


def _call(*, url, **request):
    body = _found_at(urlsplit(url).path.removeprefix("/api/v3"))
    status = 404 if body is None else 200
    return Reply(status=status, headers={}, body=json.dumps(body).encode(), is_cut=False)


def _found_at(path):
    if user := re.fullmatch(r"/user(?:s/(.+))?", path):
        login = user[1] or "bot"
        return account(login) if login in PERMISSIONS else None
    if home := re.fullmatch(r"/repos/(\w+/\w+)", path):
        return {
            "id": REPOSITORY_ID,
            "full_name": home[1],
            "html_url": f"https://git.invalid/{home[1]}",
            "default_branch": "main",
            "private": True,
            "permissions": {"push": True},
        }
    return []
