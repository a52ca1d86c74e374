"""`watchkeep disconnect`: un-enrols a repository, and after the last one undoes all of connect."""

import shutil
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path
from typing import Any

from agents.connector import home
from agents.connector.enrolment import repository_of
from agents.connector.errors import ServerError
from agents.connector.hook.backlog import catch_up, discard, end_runs
from agents.connector.hook.status import local_status
from agents.connector.setup.repositories import describe, unenrol
from agents.connector.setup.settings.changes import show_changes
from agents.connector.setup.settings.removing import plan_removals, remove_entries
from agents.connector.setup.sign_in import revoke
from agents.connector.terminal.failures import Failure, run_command
from agents.connector.terminal.output import counted, say, warn, with_tilde
from agents.connector.terminal.project import checked_config


def main(argv: list[str]) -> int:
    parser = ArgumentParser(
        prog="watchkeep disconnect",
        description="Stop sending this repository's work. After the last one, undo all of connect.",
    )
    parser.add_argument("--all", action="store_true", help="every repository of this machine")
    return run_command(_disconnect, parser=parser, argv=argv)


def _disconnect(options: Namespace) -> None:
    config = checked_config()
    enrolled = config["repositories"]
    here = repository_of(str(Path.cwd()), config=config)
    if options.all or not enrolled or enrolled == [here]:
        _undo_everything(config)
    elif here:
        unenrol(here)
        place = {"url": here["url"], "project": here["project"]}
        if not any(place.items() <= other.items() for other in enrolled if other != here):
            _send_what_waits(ending=[here])
            _warn_of_discarded(discard(**place))
        say(f"Disconnected {describe(here)}.")
        say("The hooks stay for the other repositories, and send nothing from this one.")
    else:
        raise Failure("This folder is not connected. --all disconnects every one that is.")


def _undo_everything(config: dict[str, Any]) -> None:
    folder = Path(home.path())
    if not plan_removals() and not folder.exists():  # which also refuses a broken file, early
        say("Nothing is connected.")
        return
    _send_what_waits(ending=config["repositories"])
    show_changes(remove_entries())
    _warn_of_discarded(local_status().queued)
    for url, server in config["servers"].items():
        if server.get("obtained"):
            revoke(server["token"], url=url)
    for enrolled in config["repositories"]:
        say(f"Disconnected {describe(enrolled)}.")
    _remove_our_folder(folder)


def _warn_of_discarded(unsent: int) -> None:
    if unsent:
        warn(f"Never sent, and now discarded: {counted(unsent, noun='report')}.")
        warn("`watchkeep import` can still send their transcripts.")


def _send_what_waits(*, ending: list[dict[str, Any]]) -> None:
    for repository in ending:
        end_runs(url=repository["url"], project=repository["project"])
    with suppress(ServerError):
        catch_up()


def _remove_our_folder(folder: Path) -> None:
    if folder.is_symlink() or any(folder.rglob("secret_key")):
        for name in ("config.json", "receipts.json"):
            (folder / name).unlink(missing_ok=True)
        say(f"Removed the saved tokens. {with_tilde(folder)} is a link or a server's, so it stays.")
    elif folder.exists():
        shutil.rmtree(folder)
        say(f"Removed {with_tilde(folder)}.")
