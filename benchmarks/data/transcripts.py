"""Writes made-up Claude Code transcripts for the import benchmarks.

They have the real rows' fields, and text cut from Python's standard library, so that the secret
screen meets real code. As in a real session, a tool's output is in its row twice, and a reply
takes a row for each of its blocks.
"""

import json
import random
import string
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from benchmarks.data.words import standard_library

Row = dict[str, Any]

FOLDER = "/home/ada/web"


def write_transcript(folder: Path, *, size: int, seed: int) -> Path:
    """Write a session of about `size` bytes. The same seed gives the same file."""
    chance = random.Random(seed)
    session, parent = _uuid(chance), None
    moment = datetime(2026, 1, 5, tzinfo=UTC) + timedelta(hours=seed)
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{session}.jsonl"
    with path.open("w", encoding="utf-8") as file:
        for row in _conversation(chance):
            moment += timedelta(seconds=2)
            envelope = {
                "parentUuid": parent,
                "isSidechain": False,
                "userType": "external",
                "cwd": FOLDER,
                "sessionId": session,
                "version": "2.1.0",
                "gitBranch": "main",
                "uuid": (parent := _uuid(chance)),
                "timestamp": moment.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
            }
            size -= file.write(json.dumps(envelope | row, separators=(",", ":")) + "\n")
            if size <= 0:
                break
    return path


def _conversation(chance: random.Random) -> Iterator[Row]:
    while True:
        yield {"type": "user", "message": {"role": "user", "content": _prose(chance, most=400)}}
        for _ in range(chance.randint(3, 12)):
            yield from _tool_use(chance)
        yield from _reply(chance, blocks=[{"type": "text", "text": _prose(chance, most=1_200)}])


def _tool_use(chance: random.Random) -> Iterator[Row]:
    call, path = _id(chance, "toolu"), f"{FOLDER}/src/{chance.choice(['cart', 'orders'])}.py"
    output = _code(chance, most=chance.choice([600, 4_000, 10_000]))
    edit = {"old_string": _code(chance, most=600), "new_string": _code(chance, most=1_200)}
    name, arguments = chance.choice(
        [
            ("Read", {"file_path": path}),
            ("Bash", {"command": f"grep -n -C 20 total {path}", "description": "Find the total"}),
            ("Edit", {"file_path": path} | edit),
        ]
    )
    words = {"type": "text", "text": _prose(chance, most=300)}
    use = {"type": "tool_use", "id": call, "name": name, "input": arguments}
    yield from _reply(chance, blocks=chance.choice([[use], [words, use]]))
    result = {"type": "tool_result", "tool_use_id": call, "content": output}
    yield {
        "type": "user",
        "message": {"role": "user", "content": [result]},
        "toolUseResult": {"stdout": output, "stderr": "", "interrupted": False},
    }


def _reply(chance: random.Random, *, blocks: list[Row]) -> Iterator[Row]:
    usage = {
        "input_tokens": chance.randint(1, 20),
        "cache_creation_input_tokens": chance.randint(0, 3_000),
        "cache_read_input_tokens": chance.randint(10_000, 150_000),
        "output_tokens": chance.randint(20, 900),
        "service_tier": "standard",
    }
    message = {
        "id": _id(chance, "msg"),
        "type": "message",
        "role": "assistant",
        "model": "claude-sonnet-4-5-20250929",
        "usage": usage,
    }
    request = _id(chance, "req")
    for block in blocks:
        yield {"type": "assistant", "requestId": request, "message": message | {"content": [block]}}


def _code(chance: random.Random, *, most: int) -> str:
    start = chance.randrange(len(standard_library()) - most)
    return standard_library()[start : start + chance.randint(most // 10, most)]


def _prose(chance: random.Random, *, most: int) -> str:
    return " ".join(filter(str.isalpha, _code(chance, most=3 * most).split()))[:most] or "Go on."


def _uuid(chance: random.Random) -> str:
    return str(uuid.UUID(int=chance.getrandbits(128), version=4))


def _id(chance: random.Random, prefix: str) -> str:
    return f"{prefix}_01{''.join(chance.choices(string.ascii_letters + string.digits, k=22))}"
