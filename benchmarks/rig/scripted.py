"""A team whose agent is a script that speaks ACP, for managed runs."""

import json
import shutil

from benchmarks.figures import Unavailable
from tests.scripting import SCRIPTED

_TEAM = """
tokens = [{{ name = "dev", user = "dev", kind = "personal" }}]

[[workspaces]]
slug = "acme"
members = {{ dev = "admin" }}
projects = [{{ slug = "web", remote = {remote} }}]
agents = [{{ name = "backend", command = {command} }}]
"""


def scripted_team(rule: dict[str, object], *, remote: str = "") -> str:
    if not shutil.which("bwrap"):
        raise Unavailable("bubblewrap is not on PATH.")
    command = ["env", f"SCRIPT={json.dumps({'rules': [rule]})}", *SCRIPTED]
    return _TEAM.format(remote=json.dumps(remote), command=json.dumps(command))
