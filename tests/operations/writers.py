"""Eight programs that write without a pause, and send each write again until it is answered."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from itertools import count
from uuid import uuid4

from tests.calls import WEB
from tests.server import eventually

WRITERS = 8


class Writer:
    """Its steps and entries have no keys of their own, so a report that is taken twice shows."""

    def __init__(self, api, outcomes, ending):
        self.api, self.outcomes, self.ending = api, outcomes, ending
        self.name = uuid4().hex[:8]
        self.reports, self.memories, self.runs = [], [], []

    def keep_writing(self):
        self.run = self._start("first")
        for number in count():
            text = f"writer {self.name} report {number}"
            self._insist(
                f"/runs/{self.run['id']}/report",
                key=text,
                steps=[text],
                entries=[{"kind": "message", "text": text + " of many words" * 50}],
            )
            self.reports.append(text)
            if number % 10 == 1:
                self.memories.append(self._insist(f"{WEB}/memory", text=text)["text"])
            if number % 10 == 2:
                self.runs.append(self._start(number)["id"])
            if self.ending.wait(0.1):
                return

    def check(self):
        run = self.api.get(f"/runs/{self.run['id']}")
        assert run["step_count"] == len(self.reports)
        entries = self._all(f"/sessions/{run['session']}/entries")
        said = [each["text"].split(" of many")[0] for each in entries if each["kind"] == "message"]
        assert said == self.reports
        kept = [each["text"] for each in self._all(f"{WEB}/memory") if self.name in each["text"]]
        assert sorted(kept) == sorted(self.memories)
        runs = self._all(f"{WEB}/runs")
        mine = [each["id"] for each in runs if each["model"] == self.name]
        assert sorted(mine) == sorted([run["id"], *self.runs])

    def _start(self, key):
        fields = {"kind": "implement", "prompt": "Write", "model": self.name}
        return self._insist(f"{WEB}/runs", idempotency_key=f"{self.name} {key}", **fields)

    def _insist(self, path, **body):
        return eventually(lambda: self._try(path, body), seconds=120)

    def _try(self, path, body):
        try:
            answer = self.api.send("POST", path, body)
        except ConnectionRefusedError:
            return None
        except (OSError, HTTPException):
            self.outcomes["cut off"] += 1
            return None
        if answer.status_code == 503:
            assert int(answer.headers["Retry-After"]) > 0
            self.outcomes[answer.json()["error"]["code"]] += 1
            return None
        assert answer.status_code in (200, 201), answer.content
        self.outcomes["acknowledged"] += 1
        return answer.json()

    def _all(self, path):
        page = self.api.get(f"{path}?limit=200")
        rows = page["results"]
        while page["next"]:
            page = self.api.get(page["next"].split("/api/v1")[1])
            rows += page["results"]
        return rows


class Writers:
    """At the end of the block, all that was acknowledged must be there, once and in order."""

    def __init__(self, api):
        self.outcomes, self._ending = Counter(), threading.Event()
        self._writers = [Writer(api, self.outcomes, self._ending) for _ in range(WRITERS)]

    def __enter__(self):
        self._threads = ThreadPoolExecutor(WRITERS)
        self._work = [self._threads.submit(each.keep_writing) for each in self._writers]
        self.wait_for("acknowledged", 2 * WRITERS)
        return self

    def __exit__(self, failure, *_):
        self._ending.set()
        self._threads.shutdown(wait=not failure)
        if not failure:
            for work, writer in zip(self._work, self._writers, strict=True):
                work.result()
                writer.check()

    def wait_for(self, outcome, more):
        goal = self.outcomes[outcome] + more

        def is_reached():
            for work in self._work:
                if work.done():
                    work.result()
            return self.outcomes[outcome] >= goal

        eventually(is_reached)
