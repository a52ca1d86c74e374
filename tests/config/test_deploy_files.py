"""What is in deploy/ keeps up with the product."""

import re
import shlex
import tomllib
from datetime import timedelta
from importlib import import_module

import yaml
from django.core.management import get_commands, load_command_class
from django.test import Client

from tests import CHECKOUT
from workspaces.management.cron import CronCommand

DEPLOY = CHECKOUT / "deploy"
PERIODS = {"hour": timedelta(hours=1), "day": timedelta(days=1)}


def command(name):
    return load_command_class(get_commands()[name], name)


def crontab():
    """Each job's words, and how often it runs."""
    job = r"^(\S+) (\S+) \* \* \* +watchkeep (.+) >/dev/null$"
    for minute, hour, words in re.findall(job, (DEPLOY / "crontab").read_text(), re.MULTILINE):
        if minute.startswith("*/") and hour == "*":
            yield words, timedelta(minutes=int(minute[2:]))
        elif minute.isdecimal():
            yield words, PERIODS["hour" if hour == "*" else "day"]


def test_the_crontab_runs_each_cron_command_as_often_as_it_asks():
    ours = [name for name, app in get_commands().items() if not app.startswith("django")]
    wanted = {name: command(name).every for name in ours if isinstance(command(name), CronCommand)}

    assert wanted.items() < dict(crontab()).items()
    assert any(words.startswith("backup ") for words, _ in crontab())


def test_every_command_line_is_one_that_watchkeep_takes():
    services = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"].values()
    units = "".join(unit.read_text() for unit in DEPLOY.glob("systemd/*.service"))
    sources = [
        [each["command"][1:] for each in services if each["command"][0] == "watchkeep"],
        [line.replace("%i", "1").split() for line in re.findall("bin/watchkeep (.+)", units)],
        [shlex.split(re.sub(r"\$\(.*\)", "Mon", words)) for words, _ in crontab()],
    ]

    assert all(sources)
    for name, *arguments in (line for source in sources for line in source):
        command(name).create_parser("watchkeep", name).parse_args(arguments)


def test_every_variable_is_one_that_the_manual_knows():
    files = [CHECKOUT / "Dockerfile", DEPLOY / "compose.yaml", DEPLOY / "systemd/watchkeep.env"]
    used = set(re.findall(r"WATCHKEEP_\w+|\w+_URL", "".join(file.read_text() for file in files)))
    manual = (CHECKOUT / "docs" / "settings.md").read_text()

    assert used
    assert [name for name in used if f"`{name}`" not in manual] == []


def test_the_image_is_given_every_package():
    build = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]
    let_in = re.findall("^!(.+)", (CHECKOUT / ".dockerignore").read_text(), re.MULTILINE)

    assert set(build["targets"]["wheel"]["packages"]) <= set(let_in)


def test_every_alert_reads_a_metric_that_is_served(cast, settings):
    import_module("config.overload")  # as a server does
    settings.METRICS_TOKEN = "a token"
    scraper = Client(headers={"Authorization": "Bearer a token"})
    scraper.get("/metrics")
    served = set(re.findall(r"watchkeep_\w+", scraper.get("/metrics").text))
    served.add("watchkeep_redis_up")  # only with REDIS_URL

    assert set() < set(re.findall(r"watchkeep_\w+", (DEPLOY / "alerts.yaml").read_text())) <= served
