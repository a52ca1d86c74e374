"""Which statements a reviewer is shown as alike. It runs in this process."""

import os
from collections.abc import Iterator
from unittest.mock import patch

import django

from benchmarks.data.questions import QUESTIONS, halves
from benchmarks.figures import Figure, Options
from benchmarks.rig.servers import new_installation
from tests.model import downloaded_model


def measure(options: Options) -> Iterator[Figure]:
    with new_installation() as server, patch.dict(os.environ):
        os.environ |= server.environment | {"DJANGO_SETTINGS_MODULE": "config.settings"}
        django.setup()
        with_model, without = (dict(_outcomes(by_meaning=each)) for each in (True, False))
    for what in with_model:
        beside = f"by words alone: {halves(without[what])}"
        yield Figure(what=what, result=halves(with_model[what]), beside=beside)


def _outcomes(*, by_meaning: bool) -> Iterator[tuple[str, list[bool]]]:
    from memory.models import Memory
    from memory.recall import encoder
    from memory.recall.similar import similar_to
    from memory.recall.vectors import vectors_of

    def memories(texts: list[str]) -> list[Memory]:
        rows = [Memory(text=text) for text in texts]
        for row in rows if by_meaning else ():
            vectors_of([row], encoder=encoder.current)
        return rows

    encoder.current = encoder.Encoder(downloaded_model()) if by_meaning else None
    kept = memories([memory for memory, _ in QUESTIONS["reworded"]])
    alike = similar_to(memories([text for text, _ in QUESTIONS["similar"]]), among=kept)
    apart = similar_to(memories(QUESTIONS["same_topic"]), among=kept)
    is_shown = [
        any(memory.text.startswith(start) for memory in shown)
        for (_, start), shown in zip(QUESTIONS["similar"], alike.values(), strict=True)
    ]
    yield "A duplicate or conflict is shown to the reviewer", is_shown
    yield "A statement on the same topic is not", [not shown for shown in apart.values()]
