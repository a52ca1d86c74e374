"""Changes that keep a text's words or a file's JSON whole, which changing bytes seldom does."""

import json
from collections.abc import Iterator, Sequence
from copy import deepcopy
from random import Random
from typing import Any

ODD_CHARACTERS = [
    *" \t\n\r\0\x0b\x1b\x85\xa0\\\"'`",
    *"İßǅﬁ²٣\u0301\u200b\u2028\u202e\ufeff\uffff日😀",
]
ODD_VALUES = [
    *(None, True, False, 0, -1, 1.5, 2**31, 10**12, 10**30, 10**400, float("inf"), float("nan")),
    *("", " ", "\0", "\ud83d", "x" * 199, "x" * 300, "9" * 5_000, "{}", "[", "²"),
    *("0001-01-01T00:00+23:00", "2999-12-31T23:59-23:00", [], [[]], [None], [{}], {}),
]


def with_words(text: str, chance: Random, *, words: Sequence[str]) -> str:
    for _ in range(chance.randint(1, 3)):
        start = chance.randint(0, len(text))
        end = start + chance.choice([0, 0, 0, 1, 3, 10, 40])
        word = chance.choice(words if chance.random() < 0.8 else ODD_CHARACTERS)
        text = (
            text[:start] + chance.choice([word, word, word, "", text[start:end] * 2]) + text[end:]
        )
    return text


def with_other_json(rows: list[Any], chance: Random, *, donors: Sequence[Any]) -> list[Any]:
    """One value is dropped, doubled, made odd, reworded, or swapped for a donor's."""
    holder, key = chance.choice(list(places(rows)))
    donor, donor_key = chance.choice(donors)
    match chance.randrange(6), holder[key]:
        case 0, _:
            del holder[key]
        case 1, value if isinstance(holder, list):
            holder.insert(chance.randint(0, len(holder)), value)
        case 1 | 2, dict() as value:
            value[str(donor_key)] = deepcopy(donor[donor_key])
        case 2 | 3, str() as value:
            holder[key] = with_words(value, chance, words=[str(donor[donor_key])[:200]])
        case 4, _:
            holder[key] = chance.choice(ODD_VALUES)
        case _:
            alike = [other[name] for other, name in donors if name == key] or [donor[donor_key]]
            swapped = chance.choice(alike)
            holder[key] = swapped if chance.random() < 0.9 else json.dumps(swapped)
    return rows


def places(value: Any) -> Iterator[tuple[Any, Any]]:
    """Each list or object within, with each of its keys."""
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])
