"""Reads what an agent says it spent: tokens when a turn ends, and a running total of dollars."""

from sessions.transcripts.fields import (
    JsonObject,
    count_at,
    dollars_at,
    object_at,
    objects_at,
    text_at,
)

MOST_MODELS = 20

Counts = dict[str, int]


def tokens_in(response: JsonObject, *, agent: str) -> list[tuple[str, Counts]]:
    """A turn's counts by model, the busiest first. The name is empty where the agent gave none."""
    quota = object_at(response, "_meta", "quota")
    shares = sorted(objects_at(quota, "model_usage"), key=_size, reverse=True)[:MOST_MODELS]
    parts = [(text_at(share, "model"), object_at(share, "token_count")) for share in shares]
    # Claude's shares hold its subagents, and its total does not. Gemini CLI's lack the cache.
    if not parts or not all("totalTokens" in usage for _, usage in parts):
        whole = object_at(response, "usage") or object_at(quota, "token_count")
        parts = [(parts[0][0] if parts else "", whole)]
    return [(model, counts) for model, usage in parts if (counts := _counts(usage, agent=agent))]


def dollars_in(update: JsonObject) -> float | None:
    """The session's cost so far. Agents give 0 for a model whose price they do not know."""
    cost = object_at(update, "cost")
    return (dollars_at(cost, "amount") or None) if cost.get("currency") == "USD" else None


def context_in(update: JsonObject) -> Counts:
    try:
        used, window = count_at(update, "used"), count_at(update, "size")
    except ValueError:
        return {}
    return {"context_used": used, "context_window": window} if used else {}


def _counts(usage: JsonObject, *, agent: str) -> Counts:
    """As the ledger has them. Empty when there are none that can be read."""
    try:
        given = _count(usage, "inputTokens", "input_tokens")
        output = _count(usage, "outputTokens", "output_tokens")
        read = _count(usage, "cachedReadTokens", "cachedInputTokens")
        written = _count(usage, "cachedWriteTokens", "cacheWriteInputTokens")
        thoughts, total = _count(usage, "thoughtTokens"), _count(usage, "totalTokens")
    except ValueError:
        return {}
    # Agents differ on whether input holds the cache, and output the thoughts. The total tells.
    is_gemini = agent == "gemini-cli"  # whose total leaves the thoughts out
    cached = read + written
    is_summed_apart = total in (given + cached + output, given + cached + output + thoughts)
    if cached <= given and (is_gemini or (total and not is_summed_apart)):
        given -= cached
    if is_gemini or total == given + cached + output + thoughts:
        output += thoughts
    counts = {"input": given, "cache_write": written, "cache_read": read, "output": output}
    return counts if any(counts.values()) else {}


def _count(usage: JsonObject, *names: str) -> int:
    return max(count_at(usage, name) for name in names)


def _size(share: JsonObject) -> int:
    return sum(count for count in object_at(share, "token_count").values() if type(count) is int)
