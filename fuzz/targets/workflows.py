"""A workflow's file is read, or refused with one of its lines. What is stored reads the same."""

from contextlib import suppress

from agents.workflows.files.errors import BadFile
from agents.workflows.files.parsing import parse
from fuzz.target import of_text
from tests.agents.workflows.test_file import NIGHTLY

SCRIPTED = """\
name: release
inputs:
  tag: {default: v1, required: no, description: What to ship}
nodes:
  - &first
    id: build
    timeout: 10m
    run: |
      case "${{ inputs.tag }}" in v*) echo $(cat '${{ inputs.tag }}') ;; esac
      cat <<-END | sh -c 'wc' # count
      ${{ inputs.tag }}
      END
"""
WORDS = [
    *("- ", ": ", "? ", "[", "]", "{", "}", ", ", "&a ", "*a", "<<: ", "!", "|\n", "#", "  "),
    *("---\n", "%YAML 1.", "\\U", "\\0", "\\ud800", "9" * 30, "1e9", "h", "needs: ", "limit: "),
    *("${{ ", " }}", "$${{", "inputs.tag", "nodes.tests.output", "$(", "$((", ")", "<<", "eval "),
]


def check(text: str) -> None:
    try:
        definition = parse(text, agents=["backend"])
    except BadFile as refusal:
        assert 1 <= refusal.line <= text.count("\n") + text.count("\r") + 1
        assert b"\0" not in refusal.message.encode()
    else:
        assert parse(definition.text) == definition


def read(text: str) -> None:
    with suppress(BadFile):
        parse(text)


TARGET = of_text(seeds=[NIGHTLY, SCRIPTED], words=WORDS, check=check, read=read)
