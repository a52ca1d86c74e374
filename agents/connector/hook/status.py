"""What the hooks have left on this machine, for doctor and the Machines page."""

from typing import NamedTuple

from agents.connector import home
from agents.connector.hook.link import read_trouble
from agents.connector.hook.spool import LANES, Spool, all_waiting, bytes_in


class LocalStatus(NamedTuple):
    last_events: dict[str, float]  # by harness, in seconds since the epoch
    queued: int
    queued_bytes: int
    dropped: int
    dropped_because: str
    problem: str


def local_status() -> LocalStatus:
    last_events: dict[str, float] = {}
    for spool in Spool.every():
        if at := spool.read("state.json").get("last_event_at"):
            last_events[spool.harness] = max(at, last_events.get(spool.harness, 0))
    files, dropped = all_waiting(*LANES), home.read_json(home.path("dropped.json"))
    return LocalStatus(
        last_events=last_events,
        queued=len(files),
        queued_bytes=bytes_in(files),
        dropped=dropped.get("count", 0),
        dropped_because=dropped.get("reason", ""),
        problem=" ".join(trouble["problem"] for trouble in read_trouble().values()),
    )
