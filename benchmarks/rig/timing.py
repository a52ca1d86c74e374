"""Times are lists of milliseconds."""

import math
import statistics
import time
from collections.abc import Callable, Sequence
from typing import TypeVar

Result = TypeVar("Result")


def timed(
    times: list[float], call: Callable[..., Result], *args: object, **named: object
) -> Result:
    started = time.perf_counter()
    result = call(*args, **named)
    times.append((time.perf_counter() - started) * 1000)
    return result


def p95(times: Sequence[float]) -> float:
    return sorted(times)[math.ceil(0.95 * len(times)) - 1]


def ms(milliseconds: float) -> str:
    return f"{milliseconds:.1f} ms" if milliseconds < 10 else f"{milliseconds:,.0f} ms"


def summary(times: Sequence[float]) -> str:
    """For a target at the 95th percentile."""
    return f"{ms(p95(times))}, median {ms(statistics.median(times))}"
