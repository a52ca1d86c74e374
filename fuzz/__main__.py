"""Fuzzes one target with atheris: python -m fuzz TARGET [--growth] [libFuzzer's options]."""

import argparse
import gc
import os
import random
import sys
from hashlib import sha1
from importlib import import_module
from pathlib import Path
from types import FunctionType

import atheris
import django

from fuzz.growth import check_growth
from fuzz.targets import NAMES

KEPT = Path(".tools/fuzz")
TRACED = (
    *("agents.workflows.files", "memory.notes", "sessions.search", "sessions.transcripts"),
    *("workspaces.text", "yaml.scanner", "yaml.parser"),
)
DEFAULTS = ["-max_total_time=120", "-max_len=16384", "-timeout=60", "-rss_limit_mb=1024"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m fuzz", description=__doc__, allow_abbrev=False)
    parser.add_argument("target", choices=NAMES)
    parser.add_argument("--growth", action="store_true", help="look for worse than linear time")
    options, for_libfuzzer = parser.parse_known_args()

    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    target = import_module(f"fuzz.targets.{options.target}").TARGET
    for each in gc.get_objects():  # atheris's import hook takes whole apps, which is slow
        if type(each) is FunctionType and str(each.__module__).startswith(TRACED):
            atheris.instrument_func(each)

    corpus = KEPT / options.target
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(target.seeds):
        (corpus / f"seed-{number}").write_bytes(seed)

    def mutate(data: bytes, most: int, seed: int) -> bytes:
        chance = random.Random(seed)
        is_blind = chance.random() < 0.3
        return atheris.Mutate(data, most) if is_blind else target.mutate(data, chance)[:most]

    def check(data: bytes) -> None:
        try:
            check_growth(data, read=target.read) if options.growth else target.check(data)
        except Exception as error:
            # libFuzzer saves it only once Python has shut down, and its own alarm may come first.
            failure = Path(f"{corpus}-crash-{sha1(data, usedforsecurity=False).hexdigest()}")
            failure.write_bytes(data)
            error.add_note(f"The input is in {failure}")
            raise

    is_replay = any(not each.startswith("-") for each in for_libfuzzer)
    arguments = [sys.argv[0], *DEFAULTS, f"-artifact_prefix={corpus}-", *for_libfuzzer]
    atheris.Setup(arguments + ([] if is_replay else [str(corpus)]), check, custom_mutator=mutate)
    atheris.Fuzz()


main()
