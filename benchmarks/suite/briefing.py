"""How long starting a run takes when the project's memory and the workspace's are both full."""

from collections.abc import Iterator
from statistics import median

from benchmarks.data.questions import QUESTIONS
from benchmarks.figures import Figure, Options
from benchmarks.rig.servers import new_server
from benchmarks.rig.timing import ms, timed
from workspaces.limits import Limits

MOST_MILLISECONDS = 60
RUNS = 60
AREAS = ["shop", "admin", "billing", "search", "mobile", "reports", "gateway", "import", "mail"]


def measure(options: Options) -> Iterator[Figure]:
    size = 20 if options.brief else Limits().memories_per_scope
    texts = [f"In {area}: {memory}" for area in AREAS for memory, _ in QUESTIONS["reworded"]]
    questions = [question for _, question in QUESTIONS["reworded"]]
    prompts = {
        "one line": questions[:RUNS],
        "1,000 characters": [" ".join(questions[start:])[:1000] for start in range(RUNS)],
    }
    with new_server(by_meaning=True) as server:
        api = server.api(server.tokens["dev"])
        for text in texts[:size]:
            api.remember(text, "/repos/acme/web")
        for text in texts[size : 2 * size]:
            api.remember(text, "/workspaces/acme")

        for length, tasks in prompts.items():
            times: list[float] = []
            for task in tasks:
                run = timed(times, api.start, prompt=task)
                run.report(status="done")
                assert "\n- [" in run["briefing"], "The briefing held no memory."
            yield Figure(
                what=f"Starting a run with {2 * size:,} memories, for a task of {length}",
                result=ms(median(times)),
                target=f"{MOST_MILLISECONDS} ms at the median",
                met=median(times) <= MOST_MILLISECONDS,
            )
