"""What recall finds for questions about software. docs/recall.md discusses the figures."""

from collections.abc import Iterator

from benchmarks.data.questions import QUESTIONS, halves
from benchmarks.figures import Figure, Options
from benchmarks.rig.servers import new_server, recall
from tests.server import RemoteApi


def measure(options: Options) -> Iterator[Figure]:
    with_model, without = (dict(_outcomes(by_meaning=each)) for each in (True, False))
    for what in with_model:
        beside = f"by words alone: {halves(without[what])}"
        yield Figure(what=what, result=halves(with_model[what]), beside=beside)


def _outcomes(*, by_meaning: bool) -> Iterator[tuple[str, list[bool]]]:
    with new_server(by_meaning=by_meaning) as server:
        api = server.api(server.tokens["dev"])
        for memory, _ in QUESTIONS["reworded"]:
            api.remember(memory)
        answers = [(memory, recall(api, "web", asked)) for memory, asked in QUESTIONS["reworded"]]
        yield "A reworded question has its memory first", [m in found[:1] for m, found in answers]
        yield "The same, in the first ten", [memory in found for memory, found in answers]
        yield "A question that nothing answers finds nothing", _nothing_for(api, "unanswered")
        yield "A question on another subject finds nothing", _nothing_for(api, "off_topic")


def _nothing_for(api: RemoteApi, sort: str) -> list[bool]:
    return [not recall(api, "web", question) for question in QUESTIONS[sort]]
