"""Which of the host's files a sandbox sees, as options for bubblewrap."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from agents.sandbox.errors import SandboxError

SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin", "/usr/local/sbin", "/usr/sbin", "/sbin")
_PROGRAMS = ("usr", "bin", "sbin", "lib", "lib32", "lib64", "libx32")
_SETTINGS = (
    "alternatives",
    "ca-certificates",
    "crypto-policies",
    "fonts",
    "gai.conf",
    "hosts",
    "java-*",
    "ld.so.cache",
    "localtime",
    "mime.types",
    "nsswitch.conf",
    "os-release",
    "pki/ca-trust",
    "pki/tls/cert.pem",
    "pki/tls/certs",
    "pki/tls/openssl.cnf",
    "protocols",
    "resolv.conf",
    "services",
    "ssl/cert.pem",
    "ssl/certs",
    "ssl/openssl.cnf",
)


def read_only(*, shown: Sequence[Path], hidden: Sequence[Path]) -> Iterator[str]:
    """Each path keeps its real place, and the links that lead to it are made again.

    So a program finds its own files, and a hidden folder has only one place to be covered in.
    """
    covered = _outermost(path.resolve() for path in hidden if path.exists())
    for path in shown:
        if is_within(path.resolve(), covered):
            raise SandboxError(f"{path} is in a folder that no sandbox may see. Move it elsewhere.")
    wanted = [path.absolute() for path in (*_system(), *shown) if path.exists()]
    bound = _outermost(path.resolve() for path in wanted)
    for path in bound:
        yield from ("--ro-bind", str(path), str(path))
    for link in sorted({link for path in wanted for link in links_to(path)}):
        if not is_within(link, bound):
            yield from ("--symlink", str(link.readlink()), str(link))
    for path in covered:
        if is_within(path, bound) and path.is_dir():
            yield from ("--tmpfs", str(path), "--remount-ro", str(path))
        elif is_within(path, bound):
            yield from ("--ro-bind", "/dev/null", str(path))


def links_to(path: Path) -> Iterator[Path]:
    """Every symbolic link on the way to a path that exists, each in its real folder."""
    for step in (*reversed(path.parents), path):
        if step.is_symlink():
            link = step.parent.resolve() / step.name
            yield link
            yield from links_to(link.parent / link.readlink())


def is_within(path: Path, folders: Iterable[Path]) -> bool:
    return any(path.is_relative_to(folder) for folder in folders)


def _system() -> Iterator[Path]:
    yield from (Path("/", name) for name in _PROGRAMS)
    for pattern in _SETTINGS:
        yield from Path("/etc").glob(pattern)


def _outermost(paths: Iterable[Path]) -> list[Path]:
    every = set(paths)
    return sorted(path for path in every if every.isdisjoint(path.parents))
