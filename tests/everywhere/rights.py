"""Who may do what. It is stated here apart from the code, so that the two can disagree."""

from dataclasses import dataclass, field
from enum import Flag, auto
from functools import cache


class Right(Flag):
    SEE = auto()
    WRITE = auto()
    PROJECT_ADMIN = auto()
    MEMBERSHIP = auto()
    MANAGER = auto()
    WORKSPACE_ADMIN = auto()
    INSIDER = auto()  # membership, or write access
    OWNER = auto()  # it is theirs, or acts for them
    REPORTER = auto()  # ownership of a run that no worker reports
    TRUST = auto()  # ownership, or membership where teammates may message
    SIGNED_IN = auto()
    PERSON = auto()  # no agent's token
    EDITOR = auto()  # a person, or a run of the lead
    NAMED_AGENT = auto()  # a run of one
    CONTROL = auto()  # a run's token has it over its own run only
    STARTER = auto()  # no run's token
    NEVER = auto()  # nobody has it


NOTHING = Right(0)
READS = Right.SEE
WRITES = READS | Right.WRITE | Right.INSIDER
ADMINISTERS = WRITES | Right.PROJECT_ADMIN
MEMBER = Right.MEMBERSHIP | Right.INSIDER
ADMIN = MEMBER | Right.MANAGER | Right.WORKSPACE_ADMIN
REVIEWERS = Right.MEMBERSHIP | Right.PERSON

PEOPLE = ("admin", "member", "reader", "outsider", "rival", "anonymous")
TOKENS = ("agent", "run")  # both act for the member, and the second for their run in acme/web

# fmt: off
PLACES =          ("acme",  "acme/web",  "acme/api",  "acme/docs", "rival", "rival/web")
ROLES = {
    "admin":      (ADMIN,   ADMINISTERS, ADMINISTERS, ADMINISTERS, NOTHING, NOTHING),
    "member":     (MEMBER,  WRITES,      WRITES,      WRITES,      NOTHING, NOTHING),
    "reader":     (MEMBER,  READS,       NOTHING,     READS,       NOTHING, NOTHING),
    "outsider":   (NOTHING, WRITES,      NOTHING,     READS,       NOTHING, NOTHING),
    "rival":      (NOTHING, NOTHING,     NOTHING,     READS,       ADMIN,   ADMINISTERS),
    "anonymous":  (NOTHING, NOTHING,     NOTHING,     READS,       NOTHING, NOTHING),
    "agent":      (MEMBER,  WRITES,      WRITES,      WRITES,      NOTHING, NOTHING),
    "run":        (MEMBER,  WRITES,      NOTHING,     NOTHING,     NOTHING, NOTHING),
}
# fmt: on


@dataclass(frozen=True)
class Thing:
    """What a route is about: a workspace, a project, a run, a memory."""

    name: str
    place: str = ""  # its workspace or project
    ids: dict = field(default_factory=dict)  # its own, and those of its children
    owner: str = ""
    seen_with: Right = NOTHING  # what seeing it takes, besides seeing its place
    open_to_teammates: bool = True  # an attached run is not, until its owner says so
    managed: bool = False

    def rights_of(self, caller):
        held = _held_anywhere(caller) | _held_in(self.place, caller)
        if self.owner == ("member" if caller in TOKENS else caller):
            held |= Right.OWNER if self.managed else Right.OWNER | Right.REPORTER
        if Right.OWNER in held or (Right.MEMBERSHIP in held and self.open_to_teammates):
            held |= Right.TRUST
        if caller == "run" and self.name == "web run":
            held |= Right.CONTROL
        return held if Right.SEE in held and self.seen_with in held else NOTHING

    def allows(self, caller, needs=NOTHING):
        return (needs | Right.SEE) in self.rights_of(caller)

    def standing_of(self, caller):
        """All that could decide this caller's rights. Things that share it are one case."""
        held = _held_in(self.place, caller)
        if Right.SEE not in held:
            return self.place.startswith("rival")
        is_own = self.owner == ("member" if caller in TOKENS else caller)
        return held, self.rights_of(caller), self.seen_with, is_own, "/" in self.place

    def reaches_mcp(self, project, needs=NOTHING):
        """Whoever calls, MCP is an agent's, and stays inside the project that it names."""
        is_inside = self.place in (project, project.partition("/")[0])
        return is_inside and Right.PERSON not in self.seen_with | needs


@cache
def _held_anywhere(caller):
    held = NOTHING if caller == "anonymous" else Right.SIGNED_IN
    held |= NOTHING if caller in TOKENS else Right.PERSON | Right.EDITOR
    return held | (Right.NAMED_AGENT if caller == "run" else Right.CONTROL | Right.STARTER)


@cache
def _held_in(place, caller):
    roles = dict(zip(PLACES, ROLES[caller], strict=True))
    if not place:
        return Right.SEE | roles["acme"] | roles["rival"]
    workspace, _, project = place.partition("/")
    if project:
        return roles[place] | roles[workspace]
    if roles[workspace]:
        return roles[workspace] | WRITES  # members change what belongs to the workspace
    reads_a_project = any(role for name, role in roles.items() if name.startswith(f"{workspace}/"))
    return READS if reads_a_project else NOTHING


def mark(name):
    """The text that gives a thing away."""
    return f"Marked {name}."
