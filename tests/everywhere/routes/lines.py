"""A line of the table, and the words that it is written in.

The first name in braces is what the route is about, and the walk tries each such thing in the
world. A second one is a child of the first. Where the path has none, the body may. A write has a
body that would succeed, and a read may have a query.
"""

import re
from dataclasses import dataclass, field, replace

from tests.everywhere.rights import NOTHING, PEOPLE, TOKENS, Right

SEE, WRITE, PROJECT_ADMIN = Right.SEE, Right.WRITE, Right.PROJECT_ADMIN
MEMBERSHIP, WORKSPACE_ADMIN, INSIDER = Right.MEMBERSHIP, Right.WORKSPACE_ADMIN, Right.INSIDER
OWNER, TRUST, CONTROL = Right.OWNER, Right.TRUST, Right.CONTROL
SIGNED_IN, PERSON, MANAGER = Right.SIGNED_IN, Right.PERSON, Right.MANAGER
REPORTER, NEVER = Right.REPORTER, Right.NEVER
EDITOR, NAMED_AGENT = Right.EDITOR, Right.NAMED_AGENT


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    needs: Right
    body: dict = field(default_factory=dict)
    query: str = ""
    takes_hidden: bool = False  # those with the right need not see the thing
    hides: bool | Right = False  # the child shows only to those who may change it, or have this
    inert: bool = False  # a POST that stores nothing
    makes_child: bool = False  # a child that is not there yet is made
    zip: bytes = b""  # sent as a form's file, or to the API as the whole body
    tool: str = ""  # of MCP; the body is its arguments
    succeeds_on: str = ""  # the name of a thing, where the first would answer with a conflict
    sandbox: str = ""  # the caller that alone is offered this tool

    def __str__(self):
        return f"{self.method} {self.path}{self.query and '?'}{self.query} {self.tool}".strip()

    def admits(self, thing, caller):
        thing = replace(thing, seen_with=NOTHING) if self.takes_hidden else thing
        return thing.allows(caller, self.needs)

    def shows_child(self, thing, caller):
        return self.hides is not True and thing.allows(caller, self.hides or NOTHING)

    @property
    def names_in_path(self):
        return re.findall(r"{(\w+)}", self.path)

    @property
    def names(self):
        return self.names_in_path or re.findall(r"'{(\w+)}'", str(self.body))

    @property
    def is_api(self):
        return self.path.startswith(("/api/", "/mcp"))

    @property
    def only_reads(self):
        reading = ("recall", "get_", "search", "read", "list_")
        return self.method == "GET" or self.tool.startswith(reading)

    @property
    def callers(self):
        return PEOPLE + TOKENS if self.is_api else PEOPLE


def page(method, path, needs, *, hides=False, inert=False, **body):
    path, _, query = path.partition("?")
    return Route(method, path, needs, body, query, hides=hides, inert=inert)


def api(method, path, needs, *, hides=False, makes_child=False, **body):
    path, _, query = path.partition("?")
    return Route(method, f"/api/v1{path}", needs, body, query, hides=hides, makes_child=makes_child)


def tool(name, needs, /, *, inert=False, **arguments):
    path = "/mcp?project={project}"
    return Route("POST", path, needs | SIGNED_IN, arguments, inert=inert, tool=name)


def sandbox_tool(name, kind, **arguments):
    return Route("POST", "/mcp", NEVER, arguments, tool=name, sandbox=f"{kind} sandbox")
