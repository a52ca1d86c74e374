"""Entries of about 1 KB, as an agent at work makes them. The same count gives the same entries.

Code and prose are cut from installed Python packages, and no stretch is used twice, so a cache of
words meets new names all the way. Logs bring ids, hashes and numbers, and now and then a secret.
"""

import json
import random
import re
import string
import sysconfig
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path
from typing import Any

Entry = dict[str, Any]

PACKAGES = ("django", "twisted", "numpy", "pydantic", "rest_framework", "huggingface_hub")
CHARS = 1_000
SECRET_SHARE = 0.05  # of logs


def entries(count: int) -> list[Entry]:
    """Of each eight, three are tool calls, two code, one a log, and two prose."""
    chance, start = random.Random(0), datetime(2026, 1, 5, tzinfo=UTC)
    return [
        entry | {"key": _uuid(chance), "at": (start + timedelta(seconds=number)).isoformat()}
        for number, entry in enumerate(islice(_work(chance), count))
    ]


def _work(chance: random.Random) -> Iterator[Entry]:
    folder = Path(sysconfig.get_path("purelib"))
    files = [file for package in PACKAGES for file in sorted((folder / package).rglob("*.py"))]
    chance.shuffle(files)
    code, prose = _stretches(files), _stretches(files[::-1], pattern=r'(?s)"""(.*?)"""')
    while True:
        yield {"kind": chance.choice(["prompt", "thinking"]), "text": next(prose)[1]}
        yield from _tool_use(chance, "Edit", _edit(*next(code)), output=next(code)[1])
        path, text = next(code)
        write = {"file_path": path, "content": text[:-100]}
        yield from _tool_use(chance, "Write", write, output=next(code)[1])
        script = {"command": f"python - <<'END'\n{next(code)[1][:-80]}\nEND"}
        yield from _tool_use(chance, "Bash", script, output=_log(chance, path=path))
        yield {"kind": "message", "text": next(prose)[1]}


def _stretches(files: list[Path], *, pattern: str = "(?s).+") -> Iterator[tuple[str, str]]:
    text = ""
    for file in files:
        text += "\n".join(re.findall(pattern, file.read_text(encoding="utf-8")))
        whole = len(text) - len(text) % CHARS
        for start in range(0, whole, CHARS):
            yield f"/home/ada/web/{file.parent.name}/{file.name}", text[start : start + CHARS]
        text = text[whole:]


def _edit(path: str, text: str) -> dict[str, str]:
    return {"file_path": path, "old_string": text[:350], "new_string": text[350:-100]}


def _tool_use(
    chance: random.Random, tool: str, arguments: dict[str, str], *, output: str
) -> Iterator[Entry]:
    call = {"tool": tool, "call_id": f"toolu_01{_letters(chance, 22)}"}
    yield call | {"kind": "tool_call", "text": json.dumps(arguments, ensure_ascii=False)}
    yield call | {"kind": "tool_result", "text": output}


def _log(chance: random.Random, *, path: str) -> str:
    text = f"GITHUB_TOKEN=ghp_{_letters(chance, 36)}\n" if chance.random() < SECRET_SHARE else ""
    while len(text) < CHARS:
        line = chance.randint(1, 900)
        clock = f"09:{chance.randint(10, 59)}:{chance.randint(10, 59)}"
        text += chance.choice(
            [
                f"{clock} INFO GET /orders/{_uuid(chance)} 200 in {chance.randint(2, 900)} ms\n",
                f"{chance.getrandbits(28):07x} Round the total once (#{line})\n",
                f'  File "{path}", line {line}, in total\n',
                f"tests/test_{Path(path).name}::test_total[{line}] PASSED [{line // 9}%]\n",
            ]
        )
    return text[:CHARS]


def _uuid(chance: random.Random) -> str:
    return str(uuid.UUID(int=chance.getrandbits(128), version=4))


def _letters(chance: random.Random, count: int) -> str:
    return "".join(chance.choices(string.ascii_letters + string.digits, k=count))
