"""What recall finds for questions about software: `python -m benchmarks.questions`.

The data, in questions.toml, is model-labelled. Thresholds were tuned on one half of it.
"""

import tomllib
from pathlib import Path

from benchmarks.recall_server import running_server, search
from tests.server import RemoteApi

DATA = tomllib.loads((Path(__file__).parent / "data/questions.toml").read_text())


def show(name: str, outcomes: list[bool]) -> None:
    halves = (f"{sum(half):>3} of {len(half):<3}" for half in (outcomes[::2], outcomes[1::2]))
    print(f"  {name:<44}", *halves, sep="   ")


def ask(api: RemoteApi) -> None:
    answers = [(memory, search(api, "web", question)) for memory, question in DATA["reworded"]]
    for first in (1, 3, 10):
        show(
            f"Reworded: its memory is in the first {first}",
            [memory in found[:first] for memory, found in answers],
        )
    for name, key in (("Software, but unanswered", "unanswered"), ("Off topic", "off_topic")):
        show(f"{name}: nothing found", [not search(api, "web", query) for query in DATA[key]])


def main() -> None:
    for name, by_meaning in (("By words and meaning", True), ("By words alone", False)):
        with running_server("web", by_meaning=by_meaning) as (person, _):
            for memory, _ in DATA["reworded"]:
                person.remember(memory, "/repos/acme/web")
            print(f"{name:<49}tuned on     held out")
            ask(person)


if __name__ == "__main__":
    main()
