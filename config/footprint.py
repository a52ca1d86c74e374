"""Keeps a process small. A server and its worker have 400 MB between them."""

import ctypes
import sys
from importlib import import_module

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # of glibc's malloc.h
_LARGE_BYTES = 2 * 1024 * 1024


def import_huey(*, with_redis: bool) -> None:
    """Huey imports the client of every store that it could use, at about 8 MB each."""
    unused = {"psycopg", *([] if with_redis else ["redis"])} - sys.modules.keys()
    sys.modules.update(dict.fromkeys(unused))  # type: ignore[arg-type]  # None fails an import
    try:
        import_module("huey")
    finally:
        for name in unused:
            del sys.modules[name]


def return_freed_memory() -> None:
    """Left alone, glibc lets each thread keep twice the largest block that was ever freed, and
    loading the model frees one of 23 MB."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_MMAP_THRESHOLD, _LARGE_BYTES)
        mallopt(_M_TRIM_THRESHOLD, _LARGE_BYTES)
        mallopt(_M_ARENA_MAX, 2)  # under the GIL, more heaps than that only waste room
