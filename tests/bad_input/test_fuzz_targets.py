"""The fuzz targets still fit the code that they try. Real fuzzing is `python -m fuzz`."""

from importlib import import_module
from random import Random

import pytest

from fuzz.targets import NAMES


@pytest.mark.parametrize("name", NAMES)
def test_a_target_passes_on_its_seeds_and_on_changes_to_them(name):
    target, chance = import_module(f"fuzz.targets.{name}").TARGET, Random(0)
    changed = [target.mutate(chance.choice(target.seeds), chance) for _ in range(60)]

    assert len({*changed} - {*target.seeds}) > 30
    for data in [*target.seeds, *changed]:
        target.check(data)
    target.read(target.seeds[0].decode())
