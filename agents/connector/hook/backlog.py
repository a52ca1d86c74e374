"""What waits in all sessions' spools: sending it, and giving it up at a disconnect."""

import os
import shutil

from agents.connector.enrolment import enrolment_for, read_config
from agents.connector.hook.attachment import OPEN_PHASES
from agents.connector.hook.link import Away, Link
from agents.connector.hook.sending import drain
from agents.connector.hook.spool import CONTROL, LANES, Spool


def catch_up() -> None:
    """Send what waits, to every server that this machine has a token for."""
    tokens = {url: server["token"] for url, server in read_config()["servers"].items()}
    here = enrolment_for(os.getcwd())
    for url, token in (tokens | ({here.url: here.token} if here.token else {})).items():
        send_all(Link(url=url, token=token))


def send_all(link: Link) -> None:
    """A report goes only to the server that it was made for. A refusal holds up one session."""
    for spool in Spool.every():
        if spool.waiting(*LANES) and spool.read("state.json").get("url") == link.url:
            try:
                for lane in LANES:
                    drain(spool, link, lane=lane)
            except Away as away:
                if away.status not in (403, 404):
                    return
                link.problem = ""


def end_runs(*, url: str, project: str) -> None:
    """Queue the end of a project's open runs, which no hook will follow any more."""
    for spool in _spools_of(url=url, project=project):
        run = spool.read("state.json").get("run", {})
        if run.get("phase") in OPEN_PHASES:
            ending = {"steps": ["Its machine was disconnected"], "status": "done"}
            spool.add(CONTROL, run=run["id"], report=ending)


def discard(*, url: str, project: str) -> int:
    """Remove a project's sessions, and return how many of their reports were never sent."""
    unsent = 0
    for spool in _spools_of(url=url, project=project):
        unsent += len(spool.waiting(*LANES))
        shutil.rmtree(spool.folder, ignore_errors=True)
    return unsent


def _spools_of(*, url: str, project: str) -> list[Spool]:
    place = {"url": url, "project": project}
    return [spool for spool in Spool.every() if place.items() <= spool.read("state.json").items()]
