"""docs/commands.md has every command, and no page names a command or a flag that is not there."""

import re
from contextlib import redirect_stdout
from datetime import timedelta
from functools import cache
from io import StringIO

from django.core.management import BaseCommand, get_commands, load_command_class

from agents.connector import cli as connector
from config.cli import SERVER_COMMANDS
from tests.docs.manual import PAGES, rows, tokens
from workspaces.management.cron import CronCommand

PERIODS = {"hour": "60 minutes", "day": "1440 minutes"}


def flags_in(text):
    return set(re.findall(r"(?<![\w-])--[a-z][\w-]*", text))


def command(name):
    return load_command_class(get_commands()[name], name)


@cache
def flags_of(name):
    """Those that its --help lists."""
    if name == "hook":  # it takes none, and would end the process
        return set()
    with redirect_stdout(StringIO()) as output:
        if name in connector.COMMANDS:
            connector.main([name, "--help"])
        else:
            command(name).print_help("watchkeep", name)
    return flags_in(" ".join(re.findall(r"(?m)^  (-\S+(?: \S+)*)", output.getvalue())))


def test_the_reference_has_each_command_with_its_flags():
    usual = flags_in(BaseCommand().create_parser("watchkeep", "any").format_help())
    listed = {}
    for synopsis, _, *period in rows("commands.md"):
        for_cron = {"--dry-run", "--workspace"} if period else set()
        listed[synopsis.strip("`").split()[0]] = flags_in(synopsis) | for_cron

    assert listed == {
        name: flags_of(name) - usual for name in [*connector.COMMANDS, *SERVER_COMMANDS]
    }


def test_the_reference_runs_each_cron_command_as_often_as_it_asks():
    listed = {row[0].strip("`"): row[2] for row in rows("commands.md") if len(row) == 3}

    assert {name: PERIODS.get(period, period) for name, period in listed.items()} == {
        name: f"{command(name).every // timedelta(minutes=1)} minutes"
        for name in SERVER_COMMANDS
        if isinstance(command(name), CronCommand)
    }


def test_every_command_line_in_the_manual_has_a_known_command_and_flags():
    code = [
        (page.name, token.content)
        for page in PAGES
        for token in tokens(page)
        if token.type in ("fence", "code_block", "code_inline")
    ]
    line = r"(?m)(?:^|\$ |\* +|=\S+ )watchkeep ([a-z_]+)([^#|\n]*)"
    lines = [(page, *found) for page, text in code for found in re.findall(line, text)]
    known = {*connector.COMMANDS, *get_commands()}

    assert lines
    assert [
        f"{page}: {name}{rest}"
        for page, name, rest in lines
        if name != "help" and (name not in known or flags_in(rest) - flags_of(name))
    ] == []
