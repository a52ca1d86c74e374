import json
import sys
from contextlib import ExitStack
from subprocess import PIPE, Popen

import pytest

from agents.acp.conversation import Conversation
from tests import scripted_agent

SECRET = 'plum"tree\nby-the-wall'


def mask(text):
    return text.replace(SECRET, "[masked]")


@pytest.fixture
def start(tmp_path):
    """Start a conversation with the scripted agent, or with a program given as Python."""
    with ExitStack() as stack:

        def start(*acts, code=None, variables=None, **script):
            script.setdefault("rules", [{"acts": acts}])
            popen = Popen(
                [sys.executable, "-IS", *(["-c", code] if code else [scripted_agent.__file__])],
                env={"HOME": str(tmp_path), "SCRIPT": json.dumps(script)} | (variables or {}),
                stdin=PIPE,
                stdout=PIPE,
                stderr=PIPE,
            )
            stack.callback(popen.wait)
            stack.callback(popen.kill)
            conversation = stack.enter_context(Conversation(popen, prefix="run", mask=mask))
            conversation.popen = popen
            return conversation

        yield start


@pytest.fixture
def talk(start, tmp_path):
    """The same, with its session open."""

    def talk(*acts, mcp=None, **script):
        conversation = start(*acts, **script)
        conversation.greeting = conversation.open(cwd=str(tmp_path), mcp=mcp).result(20)
        return conversation

    return talk
