"""The `watchkeep` command: the connector's commands, and every management command."""

import atexit
import gc
import os
import sys

from agents.connector import cli as connector

SERVER_COMMANDS = {
    "serve": "Start the server; add --demo for a sample workspace.",
    "provision": "Create or update workspaces, people and tokens from a TOML file.",
    "password_link": "Print a one-time link with which someone sets a new password.",
    "reset_two_factor": "Remove the second factor of someone who is locked out.",
    "worker": "Run background jobs and managed runs; serve starts one by itself.",
    "backup": "Write the whole database to one file, also while serving.",
    "restore": "Fill an empty data folder or database from a backup.",
    "import_notes": "Import a zip of Markdown files into a workspace's notes.",
    "export_notes": "Export a workspace's notes as a zip of Markdown files.",
    "run_workflow": "Start a workflow from a file; with --wait, exit 0 when it succeeds.",
    "reap_runs": "End runs that have stayed silent (for cron).",
    "purge_archives": "Archive and delete sessions as retention policies say (for cron).",
    "send_alerts": "Check budgets, and send webhook deliveries that are due (for cron).",
    "promote_candidates": "Keep the candidates that the memory policy allows (for cron).",
    "refresh_providers": "Read the credit that providers' keys have left (for cron).",
    "reprice_usage": "Estimate stored usage again, as after an upgrade with newer prices.",
    "sync_github": "Catch up on what GitHub's webhooks failed to deliver (for cron).",
    "sync_repositories": "Read each project's repository from its remote (for cron).",
}


def main() -> int:
    arguments = sys.argv[1:]
    if not arguments or arguments[0] in ("-h", "--help"):
        print(_usage())
        return 0
    if arguments[0] in connector.COMMANDS:
        return connector.main(arguments)
    if arguments[0] == "--version":
        from importlib.metadata import version

        print(version("watchkeep"))
        return 0
    return _run_management_command()


def _run_management_command() -> int:
    # Django is imported only here, so that the connector's commands start fast.
    from django.conf import settings
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line
    from django.db import OperationalError

    from config.logs.capture import Screened

    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    try:
        settings.INSTALLED_APPS  # noqa: B018  (load now: Django would hide the reason)
    except ImproperlyConfigured as error:
        print(f"watchkeep: {error}", file=sys.stderr)
        return 1
    if sys.argv[1] != "provision":  # which prints password links there
        sys.stderr = Screened(sys.stderr)
    _load_apps()
    try:
        execute_from_command_line(["watchkeep", *sys.argv[1:]])
    except OperationalError as error:
        if "--traceback" in sys.argv:
            raise
        print(f"watchkeep: Cannot use the database: {error}", file=sys.stderr)
        return 1
    return 0


def _load_apps() -> None:
    """What is imported stays until the end, so the garbage collector need not look through it."""
    import django
    from django.conf import settings

    from config import footprint

    gc.disable()
    footprint.return_freed_memory()
    footprint.import_huey(with_redis=bool(settings.REDIS_URL))
    django.setup()
    gc.freeze()
    gc.set_threshold(10_000, 3, 3)  # most of a page's objects then go before a collection sees them
    gc.enable()
    atexit.register(gc.freeze)


def _usage() -> str:
    def table(commands: dict[str, str]) -> str:
        return "\n".join(f"  {name:<19} {summary}" for name, summary in commands.items())

    on_laptops = {name: summary for name, (_, summary) in connector.COMMANDS.items()}
    return (
        "usage: watchkeep COMMAND [--help]\n\n"
        f"On the server:\n{table(SERVER_COMMANDS)}\n\n"
        f"Where agents work:\n{table(on_laptops)}\n\n"
        "`watchkeep help` lists Django's commands too."
    )
