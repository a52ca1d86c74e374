import asyncio

import pytest

from config import overload
from config.overload import MOST_BYTES, Lane, Overloaded


async def pass_through(lane, **options):
    async with lane.place(**options):
        return "served"


def test_once_the_line_has_stood_still_newcomers_are_refused_and_then_those_in_it(monkeypatch):
    monkeypatch.setattr(overload, "BEHIND_SECONDS", 0)
    monkeypatch.setattr(overload, "LONGEST_WAIT_SECONDS", 0.05)

    async def scene():
        lane = Lane(places=1)
        async with lane.place():
            first = asyncio.create_task(pass_through(lane))
            await asyncio.sleep(0)
            with pytest.raises(Overloaded):
                await pass_through(lane)
            assert not first.done()
            with pytest.raises(Overloaded):
                await first
        assert (await pass_through(lane), lane.waiting) == ("served", {})

    asyncio.run(scene())


def test_a_patient_line_takes_newcomers_while_it_stands_still(monkeypatch):
    monkeypatch.setattr(overload, "BEHIND_SECONDS", 0)

    async def scene():
        lane, line = Lane(places=1, is_patient=True), []
        async with lane.place():
            for _ in range(2):
                line.append(asyncio.create_task(pass_through(lane)))
                await asyncio.sleep(0.001)
        assert await asyncio.gather(*line) == ["served", "served"]

    asyncio.run(scene())


def test_a_lull_comes_when_the_last_request_leaves_or_the_wait_is_over():
    async def scene():
        lane = Lane(places=2)
        async with lane.place():
            async with lane.place():
                lull = asyncio.create_task(lane.lull(at_most=60))
                await asyncio.sleep(0)
            await lane.lull(at_most=0.01)
            assert not lull.done()
        await asyncio.wait_for(lull, 30)

    asyncio.run(scene())


def test_large_bodies_take_turns_while_small_ones_pass():
    async def scene():
        lane = Lane(places=8)
        async with lane.place(size=MOST_BYTES - 10):
            with pytest.raises(Overloaded):
                await pass_through(lane, size=11)
            assert await pass_through(lane, size=10) == "served"
        assert await pass_through(lane, size=MOST_BYTES) == "served"

    asyncio.run(scene())
