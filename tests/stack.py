"""Gives the tests one large block for Python's frames.

CPython keeps frames in blocks of 16 kB, and returns a block to the kernel as soon as it is empty.
Django's calls cross such an edge thousands of times a second, each at the price of a page fault.
"""

import sys

import pytest


def _call(function, **arguments):
    return function(**arguments)


# A frame of just over 1 MB gets a block of 2 MB, and the frames above it have the rest.
_call.__code__ = _call.__code__.replace(co_stacksize=2**17)


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config):
    others = config.pluginmanager.subset_hook_caller("pytest_cmdline_main", [sys.modules[__name__]])
    return _call(others, config=config)
