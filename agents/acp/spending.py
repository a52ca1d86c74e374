"""Reads what an agent says it spent: tokens when a turn ends, and a running total of dollars."""

from sessions.transcripts.fields import (
    JsonObject,
    count_at,
    dollars_at,
    name_at,
    object_at,
    objects_at,
)

# Its total leaves out the thoughts, so the numbers alone do not show that they come on top.
_THINKS_ON_TOP = "gemini-cli"


def tokens_in(response: JsonObject, *, agent: str) -> dict[str, int]:
    """A turn's counts, as the ledger has them. Empty when the agent gave none that can be read."""
    usage = object_at(response, "usage") or object_at(response, "_meta", "quota", "token_count")
    try:
        given, output = (
            _count(usage, "inputTokens", "input_tokens"),
            _count(usage, "outputTokens", "output_tokens"),
        )
        read = _count(usage, "cachedReadTokens", "cachedInputTokens")
        written = _count(usage, "cachedWriteTokens", "cacheWriteInputTokens")
        thoughts, total = _count(usage, "thoughtTokens"), _count(usage, "totalTokens")
    except ValueError:
        return {}
    # Agents differ on whether input holds the cache, and output the thoughts. The total tells.
    cached = read + written
    is_summed_apart = total in (given + cached + output, given + cached + output + thoughts)
    if total and not is_summed_apart and cached <= given:
        given -= cached
    if agent == _THINKS_ON_TOP or total == given + cached + output + thoughts:
        output += thoughts
    counts = {"input": given, "cache_write": written, "cache_read": read, "output": output}
    return counts if any(counts.values()) else {}


def model_in(response: JsonObject) -> str | None:
    """The model that did most of a turn, where the agent says. It may have chosen for itself."""
    shares = objects_at(object_at(response, "_meta", "quota"), "model_usage")
    return name_at(max(shares, key=_size), "model") if shares else None


def dollars_in(update: JsonObject) -> float | None:
    """The session's cost so far. Agents give 0 for a model whose price they do not know."""
    cost = object_at(update, "cost")
    return (dollars_at(cost, "amount") or None) if cost.get("currency") == "USD" else None


def _count(usage: JsonObject, *names: str) -> int:
    return max(count_at(usage, name) for name in names)


def _size(share: JsonObject) -> int:
    return sum(count for count in object_at(share, "token_count").values() if type(count) is int)
