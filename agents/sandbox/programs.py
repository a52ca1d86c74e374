"""What a sandbox must see of a program that is installed outside /usr."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from agents.sandbox.errors import SandboxError
from agents.sandbox.mounts import SYSTEM_PATH, links_to

_RUNTIME = re.compile(r"(python|pypy|node|ruby|perl)[\d.]*t?")
_RUNTIME_PARTS = ("bin", "lib", "lib64", "include", "ssl")
_PERSONAL = (".local", ".local/share", ".config", ".cache")
_MOST_INTERPRETERS = 4  # one behind the other, as in Linux


@dataclass(frozen=True)
class Program:
    command: Sequence[str]
    shown: Sequence[Path] = ()
    path_entries: Sequence[str] = ()


def locate(command: Sequence[str], *, trusted: bool, path: str) -> Program:
    """Only the operator is trusted to name a path. Others choose among what is on `path`."""
    if not command or not command[0] or any("\0" in word for word in command):
        raise SandboxError("The command is empty, or holds a NUL character.")
    name, *arguments = command
    is_bare = "/" not in name
    if not is_bare and not (trusted and name.startswith("/")):
        return Program(tuple(command))
    file = _which(name, path=path)
    if file is None and trusted:
        raise SandboxError(f"{name} is not installed on the server, or is not on its PATH.")
    if file is None:
        return Program(tuple(command))
    chain = [(file, is_bare), *_interpreters(file, path=path)]
    files = [file for file, _ in chain]
    if trusted:  # os.path takes a long argument for no file, where pathlib raises
        files += [Path(w) for w in arguments if w.startswith("/") and os.path.isfile(w)]  # noqa: PTH113
    shown = (part for file in files for part in _installation(file))
    entries = (str(file.parent) for file, by_name in chain if by_name)
    return Program(
        command=(str(file), *arguments),
        shown=tuple(dict.fromkeys(shown)),
        path_entries=tuple(entry for entry in dict.fromkeys(entries) if entry not in SYSTEM_PATH),
    )


def _which(name: str, *, path: str) -> Path | None:
    folders = ":".join(folder for folder in path.split(":") if folder.startswith("/"))
    found = shutil.which(name, path=folders)
    return Path(found) if found else None


def _interpreters(script: Path, *, path: str) -> Iterator[tuple[Path, bool]]:
    """Each with whether the script asks for it by name, through `env`."""
    for _ in range(_MOST_INTERPRETERS):
        words = _shebang(script)
        by_name = bool(words) and Path(words[0]).name == "env"
        if by_name:
            words = [word for word in words[1:] if not word.startswith("-") and "=" not in word]
        if not words:
            return
        found = _which(words[0], path=f"{path}:{script.parent}")
        if found is None:
            raise SandboxError(f"{script.name} needs {words[0]}, which the server cannot find.")
        yield found, by_name
        script = found


def _shebang(file: Path) -> list[str]:
    try:
        with file.open("rb") as opened:
            line = opened.readline(512)
    except PermissionError:  # a binary may be run without being read
        return []
    return os.fsdecode(line[2:]).split() if line.startswith(b"#!") else []


def _installation(file: Path) -> Iterator[Path]:
    yield file
    for step in (*(link for link in links_to(file) if link.is_file()), file.resolve()):
        yield from (part for part in _surroundings(step) if not _is_personal(part))


def _surroundings(file: Path) -> Iterator[Path]:
    prefix = file.parent.parent
    if packages := [folder for folder in file.parents if folder.name == "node_modules"]:
        yield packages[-1]
    elif file.parent.name == "shims":  # of pyenv and its like, which choose a version as they run
        yield prefix
    elif file.parent.name != "bin" or _is_personal(prefix):
        return
    elif (prefix / "pyvenv.cfg").is_file():
        yield prefix
        if (python := prefix / "bin/python").exists() and file != python:
            yield python
            yield from _runtime(python.resolve())
        home = re.search(r"^home *= *(/.+)$", (prefix / "pyvenv.cfg").read_text(), re.MULTILINE)
        if home:  # the only sign of the base, where the virtualenv holds a copy of Python
            yield from _runtime(Path(home[1].strip(), "python"))
    elif not file.is_symlink():
        yield from _runtime(file)


def _runtime(file: Path) -> Iterator[Path]:
    prefix = file.parent.parent
    if _RUNTIME.fullmatch(file.name) and not _is_personal(prefix.resolve()):
        yield from (prefix / part for part in _RUNTIME_PARTS if (prefix / part).is_dir())


def _is_personal(folder: Path) -> bool:
    """A home folder, what holds one, or a part of one in which many programs keep their things."""
    homes = [Path.home().resolve(), Path("/root"), *Path("/home").glob("*")]
    return any(home.is_relative_to(folder) for home in homes) or any(
        folder.match(name) for name in _PERSONAL
    )
