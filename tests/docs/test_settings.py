"""docs/settings.md has every variable that is read, with its default."""

import re
import runpy
from unittest.mock import patch

from agents.acp.presets import PRESETS
from config import environment
from tests.docs.manual import PAGES, rows

MODULES = ("core", "security", "storage", "accounts", "logs")
NOT_THE_SERVERS = {"WATCHKEEP_TOKEN", "WATCHKEEP_PROJECT"}


class Watched(dict):
    """An environment that notes what it is asked for."""

    def __init__(self, **variables):
        super().__init__(variables)
        self.asked = set()

    def get(self, name, default=None):
        self.asked.add(name)
        return super().get(name, default)


def listed():
    """Each variable's default. `A_B_C`, `_B_D` is short for A_B_C and A_B_D."""
    defaults = {}
    for names, default, _ in rows("settings.md"):
        first, *others = re.findall(r"`(\w+)`", names)
        stem = "_".join(first.split("_")[:2])
        for name in (first, *others):
            defaults.setdefault(stem + name if name.startswith("_") else name, default)
    return defaults


def read_settings(settings):
    """Afresh and as behind a proxy, where all are read. It gives the variables asked for."""
    variables = Watched(WATCHKEEP_DATA_DIR=str(settings.DATA_DIR), WATCHKEEP_PROXIES="1")
    with patch("os.environ", variables), patch("config.settings.core.PUBLIC_URL", "https://a.test"):
        for module in MODULES:
            runpy.run_path(settings.BASE_DIR / "config" / "settings" / f"{module}.py")
    return variables.asked


def test_the_reference_has_each_variable_that_the_server_reads(settings):
    harnesses = {f"WATCHKEEP_HARNESS_{name.upper()}" for name in PRESETS}
    ours = {name for name in listed() if re.match("WATCHKEEP|DATABASE|REDIS", name)}

    assert ours - NOT_THE_SERVERS == read_settings(settings) | harnesses


def test_the_reference_has_the_default_of_each_number_and_switch(settings):
    with (
        patch.object(environment, "whole_number", wraps=environment.whole_number) as numbers,
        patch.object(environment, "switch", wraps=environment.switch) as switches,
    ):
        read_settings(settings)
    calls = numbers.call_args_list + switches.call_args_list
    defaults = {call.args[0]: f"{call.kwargs.get('default', 0):,}" for call in calls}

    assert defaults
    assert {name: listed().get(name) for name in defaults} == defaults


def test_no_page_names_a_variable_that_the_reference_lacks():
    named = {name for page in PAGES for name in re.findall(r"WATCHKEEP_\w+", page.read_text())}

    assert set() < named <= set(listed())
