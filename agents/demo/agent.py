"""A scripted agent. It has a token and an address, like any other program that reports a run."""

import logging
import time
import uuid
from collections.abc import Sequence
from itertools import cycle, islice
from threading import Thread
from typing import Any

from agents.connector.client import Client
from agents.connector.errors import ServerError
from agents.demo.script import MODEL, Job, reports
from agents.demo.work import LIVE_JOBS

SECONDS_PER_MOVE = 8
SECONDS_BETWEEN_JOBS = 10
MOST_JOBS = 50  # a demo that is left running does not fill the disk

logger = logging.getLogger(__name__)


def start_agents(*, url: str, workspace: str, token: str) -> None:
    for jobs in LIVE_JOBS:
        arguments = (Client(url=url, token=token), workspace, jobs)
        Thread(target=_work, args=arguments, name="scripted-agent", daemon=True).start()


def _work(client: Client, workspace: str, jobs: Sequence[Job]) -> None:
    """Do the jobs in turn, each on a new pull request, so that stopped work stays stopped."""
    try:
        for job in islice(cycle(jobs), MOST_JOBS):
            _play(client, project=f"repos/{workspace}/{job.project}", job=job)
            time.sleep(SECONDS_BETWEEN_JOBS)
    except ServerError as error:  # as when someone deletes the sample
        logger.warning("A scripted agent gave up: %s", error)


def _play(client: Client, *, project: str, job: Job) -> None:
    latest: Any = client.get(f"{project}/runs").body
    start = {
        "kind": job.kind,
        "prompt": job.prompt,
        "agent": job.agent,
        "model": MODEL,
        "pull_request": 1 + max((run["pull_request"] or 0 for run in latest["results"]), default=0),
        "idempotency_key": str(uuid.uuid4()),
    }
    run: Any = client.post(f"{project}/runs", start).body

    def report(body: dict[str, Any]) -> Any:
        return client.post(f"runs/{run['id']}/report", {"key": str(uuid.uuid4()), **body}).body

    for body in reports(job):
        # It asks every second, as a real agent would between its tool calls.
        for _ in range(SECONDS_PER_MOVE):
            answer, body = report(body), {}
            if answer["status"] != "running":
                return
            if answer["stop"]:
                report({"steps": ["Stopped, as asked"], "status": "stopped"})
                return
            for message in answer["messages"]:
                report(_reply_to(message))
            time.sleep(1)


def _reply_to(message: dict[str, str]) -> dict[str, Any]:
    return {
        "delivered": [message["id"]],
        "steps": [f"Read {message['sender']}'s message: {message['text']}"],
        "entries": [
            {"kind": "prompt", "text": message["text"]},
            {"kind": "message", "text": "Got it. I am a script, so I will go on as planned."},
        ],
    }
