"""Input just past each limit, and far past it, under caps on memory and time."""

import re
import time
from dataclasses import asdict
from pathlib import Path

import pytest

from tests.bad_input import capped as caps
from tests.bad_input.limit_cases import COUNTED, CUT, ELSEWHERE, REFUSED, REPORT
from tests.bad_input.sending import refusal_in, send
from tests.everywhere.database import nothing_stored, undone
from workspaces.limits import Limits

LIMITS = asdict(Limits())


def names(message, limit):
    spellings = [limit, f"{limit:,}", f"{limit // 2**20} MB"]
    return any(re.search(rf"(?<![\d,]){each}(?!,?\d)", message) for each in spellings)


def test_every_limit_has_a_case():
    assert sorted([*REFUSED, *CUT, *COUNTED, *ELSEWHERE]) == sorted(LIMITS)


def test_the_cases_that_are_elsewhere_exist():
    sources = (file.read_text() for file in Path(__file__).parents[1].rglob("test_*.py"))
    tests = {name for source in sources for name in re.findall(r"def test_(\w+)", source)}

    assert set(ELSEWHERE.values()) - tests == set()


@pytest.mark.parametrize("name", REFUSED)
def test_too_much_is_refused_by_its_limit_and_nothing_is_stored(world, name):
    case, limit = REFUSED[name], LIMITS[name]

    with nothing_stored():
        for size in (limit + 1, case.far):
            refusal = refusal_in(send(world, case.request(size)))
            assert names(refusal, limit), refusal[:300]
            assert len(refusal) < 1_000


@pytest.mark.parametrize("name", CUT)
def test_too_much_is_cut_to_its_limit(world, name):
    case, limit = CUT[name], LIMITS[name]

    for size in (limit + 1, case.far):
        with undone():
            assert not refusal_in(send(world, case.request(size)))
            assert limit - 1 <= len(case.stored(world)) <= limit


@pytest.mark.parametrize("name", COUNTED)
def test_one_more_than_a_place_holds_is_refused(world, limits, name):
    with undone():
        assert not refusal_in(send(world, COUNTED[name]))
    limits(**{name: 0})

    with nothing_stored():
        assert re.search(r"(limit is|at most|^) ?0 ", refusal_in(send(world, COUNTED[name])))


def test_a_page_is_no_longer_than_the_limit(world):
    run = world.runs["web run"]
    run.report(entries=REPORT.body["entries"] * LIMITS["page_size"])

    page = world.cast.member.get(f"/sessions/{run['session']}/entries?limit={2**31 - 1}")

    assert len(page["results"]) == LIMITS["page_size"]
    assert page["next"]


def test_the_cap_on_time_ends_a_loop(monkeypatch):
    monkeypatch.setattr(caps, "SECONDS", 0)
    end = time.process_time() + 3

    with pytest.raises(pytest.fail.Exception, match="CPU time"), caps.capped():
        any(iter(lambda: time.process_time() > end, None))


@pytest.mark.skipif(not caps.STATUS.exists(), reason="only Linux caps memory")
def test_the_cap_on_memory_fails_an_allocation():
    with pytest.raises(MemoryError), caps.capped():
        bytearray(5 * caps.MEGABYTES * 2**20)
