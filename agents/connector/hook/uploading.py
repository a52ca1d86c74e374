"""The background's work for one session: its transcript, commits, diagnostics and quota.

How far it has got is in progress.json, which only the holder of work.lock changes.
"""

import os
import sys
import time
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from agents.connector import diagnostics, home
from agents.connector.batches import chunk_bodies
from agents.connector.checkout import find_checkout
from agents.connector.enrolment import Enrolment, enrolment_for
from agents.connector.hook import backlog, bounds, status
from agents.connector.hook.commits import commits_since
from agents.connector.hook.link import Away, Link
from agents.connector.hook.reporting import masked
from agents.connector.hook.sending import drain
from agents.connector.hook.spool import CONTROL, FORGOT_BRIEFING, QUOTA, TRANSCRIPT, Spool
from sessions.transcripts.following import read_new, related_files
from sessions.transcripts.gemini.messages import COMPACTED
from sessions.transcripts.records import Entry, Origin, Quota, Record

CHECK_IN_SECONDS = 300
LABEL_CHARS = 300

Json = dict[str, Any]


def bring_up_to_date(spool: Spool, *, enrolment: Enrolment) -> None:
    link = Link(url=enrolment.url, token=enrolment.token)
    state, progress = spool.read("state.json"), spool.read("progress.json")
    _send(spool, link, lane=CONTROL)
    _queue_transcripts(spool, link, state=state, progress=progress)
    _queue_quota(spool, state=state, progress=progress)
    _queue_facts(spool, state=state, progress=progress)
    _send(spool, link, lane=TRANSCRIPT)

    with home.Lock(home.path("tidy.lock"), wait=False) as is_mine:
        if is_mine:
            backlog.send_all(link)
            bounds.tidy()
            if not link.problem:
                _check_in(enrolment)


def _send(spool: Spool, link: Link, *, lane: str) -> None:
    with suppress(Away):
        drain(spool, link, lane=lane)


def _queue_transcripts(spool: Spool, link: Link, *, state: Json, progress: Json) -> None:
    """With the disk queue full, reading stops. Nothing is lost: the transcript still has it."""
    bookmarks = progress.setdefault("bookmarks", {})
    named = state.get("transcripts", [])
    for path in dict.fromkeys([*named, *(file for main in named for file in related_files(main))]):
        for origin, records, bookmark in read_new(path, bookmark=bookmarks.get(path)):
            if _is_foreign(origin, project=state["project"]):
                break
            if link.problem and bounds.is_full():
                return
            for body in chunk_bodies(origin, records, bookmark):
                if context := body.pop("context", None):
                    body["diagnostics"] = {f"context_{name}": n for name, n in context.items() if n}
                spool.add(TRANSCRIPT, run=state["run"]["id"], report=body)
            if origin.harness == "gemini" and not origin.subagent and _shows_compaction(records):
                spool.write(FORGOT_BRIEFING, {})
            quotas = [record for record in records if isinstance(record, Quota)]
            if quotas and not origin.subagent:  # whose file may start with its parent's old ones
                spool.write(QUOTA, asdict(quotas[-1]))
            bookmarks[path] = bookmark
            spool.write("progress.json", progress)
            _send(spool, link, lane=TRANSCRIPT)


def _is_foreign(origin: Origin, *, project: str) -> bool:
    """Whether the session began in another repository on this machine, and was resumed here."""
    return os.path.isdir(origin.folder) and enrolment_for(origin.folder).project != project


def _shows_compaction(records: list[Record]) -> bool:
    """Gemini CLI has no event for it, so only its transcript tells."""
    return any(isinstance(record, Entry) and record.text == COMPACTED.text for record in records)


def _queue_quota(spool: Spool, *, state: Json, progress: Json) -> None:
    if (quota := spool.read(QUOTA)) and quota != progress.get("quota"):
        spool.add(TRANSCRIPT, run=state["run"]["id"], report={"quota": quota})
        progress["quota"] = quota
        spool.write("progress.json", progress)


def _queue_facts(spool: Spool, *, state: Json, progress: Json) -> None:
    run, facts = state["run"], {}
    if progress.get("run") != run["id"]:
        progress |= {"run": run["id"], "reflog": run.get("reflog"), "branch": None}
        facts = diagnostics.collect(harness=spool.harness, cwd=state["cwd"])
        if "mode" in run.get("facts", {}):  # what the harness says wins over its settings
            facts.pop("mode", None)
    if (checkout := find_checkout(state["cwd"])) and checkout.branch != progress["branch"]:
        progress["branch"] = checkout.branch
        facts["branch"] = masked(checkout.branch, limit=LABEL_CHARS)
    entries: list[dict[str, str]] = []
    if progress["reflog"]:
        entries, progress["reflog"][1] = commits_since(*progress["reflog"])
    if facts or entries:
        spool.add(TRANSCRIPT, run=run["id"], report={"diagnostics": facts, "entries": entries})
    spool.write("progress.json", progress)


def _check_in(enrolment: Enrolment) -> None:
    """Every few minutes, and whenever the Machines page would otherwise show a stale queue."""
    local, file = status.local_status(), home.path("checked-in.json")
    times = home.read_json(file)
    name, counts = f"{enrolment.url} {enrolment.project}", [bool(local.queued), local.dropped]
    at, counts_then = times.get(name, (0, None))
    if time.time() - at < CHECK_IN_SECONDS and counts == counts_then:
        return
    from agents.connector.client import Client
    from agents.connector.errors import ServerError
    from agents.connector.machine import check_in

    with (
        suppress(ServerError),
        Client(url=enrolment.url, token=enrolment.token, attempts=1) as client,
    ):
        check_in(client=client, enrolment=enrolment)
        home.write_json(file, times | {name: [time.time(), counts]})


if __name__ == "__main__":
    spool, enrolment = Spool(sys.argv[1]), enrolment_for(sys.argv[2])
    if enrolment.project and enrolment.url == spool.read("state.json").get("url"):
        bring_up_to_date(spool, enrolment=enrolment)
