"""Sends what waits in a spool, in order. Every report has a key, so sending twice is harmless."""

import time

from agents.connector import home
from agents.connector.hook.link import Away, Link, Rejected
from agents.connector.hook.reporting import now
from agents.connector.hook.spool import CONTROL, Spool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Json = dict[str, Any]

BACKLOG_SECONDS = 0.5  # what a hook spends on a backlog, before it leaves it to the background


def queue(spool: Spool, *, run: str, news: "Json") -> str | None:
    """The file in which the news waits, or None when the disk refuses it."""
    try:
        return spool.add(CONTROL, run=run, report=news | {"at": now()})
    except OSError:
        return None


def exchange(spool: Spool, link: Link, *, run: str, queued: str | None, extra: "Json") -> "Json":
    """Send a hook's own report, and return the current answer, or nothing when the server is away.

    `extra` goes with it now or never, since only this hook could use what it asks for.
    """
    try:
        if queued and _send_before(queued, spool, link):
            answer = _send(queued, spool, link, extra=extra)
            if answer is not None:
                return answer
        return _report(spool, link, run=run, body=extra)  # Stop must not wait behind a backlog
    except Away:
        return {}
    except Rejected as rejection:
        link.refusal = str(rejection)
        return {}


def heard_stop(spool: Spool, *, run: str) -> "Json":
    return spool.read(f"stop-{run}.json")


def drain(spool: Spool, link: Link, *, lane: str) -> None:
    """Raises Away when the server is."""
    while files := spool.waiting(lane):
        for file in files:
            _send(file, spool, link)


def note_dropped(count: int, *, reason: str) -> None:
    with home.Lock(home.path("dropped.lock")):
        earlier = home.read_json(home.path("dropped.json")).get("count", 0)
        home.write_json(home.path("dropped.json"), {"count": earlier + count, "reason": reason})


def _send_before(own: str, spool: Spool, link: Link) -> bool:
    """Whether everything older than `own` has gone."""
    deadline = time.monotonic() + BACKLOG_SECONDS
    for file in spool.waiting(CONTROL):
        if file == own:
            break
        if time.monotonic() > deadline:
            return False
        _send(file, spool, link)
    return True


def _send(file: str, spool: Spool, link: Link, *, extra: "Json | None" = None) -> "Json | None":
    """None when another process sent it first, or it had to be dropped."""
    answer = None
    try:
        if item := home.read_json(file):
            answer = _report(spool, link, run=item["run"], body=item["report"] | (extra or {}))
    except (Rejected, ValueError, KeyError) as error:
        note_dropped(1, reason=str(error)[:300])
    spool.remove(file)
    return answer


def _report(spool: Spool, link: Link, *, run: str, body: "Json") -> "Json":
    name = f"run-{run}.json"
    known = spool.read(name)
    if "attach" not in known:
        raise Rejected(f"{name} is missing or damaged")
    if not known.get("id"):
        known["id"] = link.post(f"repos/{known['project']}/runs/attach", known["attach"])["id"]
        spool.write(name, known)
    try:
        answer = link.post(f"runs/{known['id']}/report", body)
    except Away as away:
        if away.status == 404:  # as after a restore from an older backup: attach it again
            spool.write(name, known | {"id": None})
        raise
    if answer.get("stop") and not heard_stop(spool, run=run):
        try:
            told = {name: answer.get(name) for name in ("stop", "stopped_by", "over_budget")}
            spool.write(f"stop-{run}.json", told)
        except OSError:
            pass  # the server says it again at the next report
    return answer
