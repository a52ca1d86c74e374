import gc
import os
import socket
from argparse import ArgumentParser
from contextlib import nullcontext
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import connection

from agents.demo.agent import start_agents
from agents.demo.sample import end_scripted_runs, prepare_sample
from billing.prices import load_prices
from config import database
from config.worker import worker_running
from memory.recall.upkeep import upkeep_prepared
from workspaces.actions.invitations import invite_first_admin

EVERY_INTERFACE = ("0.0.0.0", "::")  # noqa: S104
BACKLOG = 1_024  # past Twisted's 50, a burst of connections would wait a second to try again


class Command(BaseCommand):
    help = "Migrate the database and serve pages, sockets and the API."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
        parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")
        parser.add_argument(
            "--demo", action="store_true", help="add a sample workspace and a scripted agent"
        )
        parser.add_argument(
            "--no-worker", action="store_true", help="leave jobs to `watchkeep worker`"
        )

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        port = _free_port(host=host, port=port)
        own_url = self._settle_address(host=host, port=port)
        settings.RUNS_ARE_HERE = not options["no_worker"]
        notice = "Starting. The first start sets up the database, which takes a while."
        self.stderr.write(notice, style_func=str)  # standard output begins with the address
        database.migrate()
        end_scripted_runs()
        sample, sample_token = prepare_sample() if options["demo"] else (None, "")

        # Importing daphne installs Twisted's reactor, which no other command should pay for.
        from daphne.endpoints import build_endpoint_description_strings

        from config.asgi import application
        from config.server import Server

        link = invite_first_admin(workspace=sample)
        connection.close()
        load_prices()
        gc.freeze()  # what is loaded by now stays, so collections need not look through it

        def on_listening() -> None:
            self._greet(link)
            upkeep.start()
            if sample:
                start_agents(url=own_url, workspace=sample.slug, token=sample_token)

        [endpoint] = build_endpoint_description_strings(host=host, port=port)
        server = Server(
            application, endpoints=[f"{endpoint}:backlog={BACKLOG}"], ready_callable=on_listening
        )
        worker = nullcontext() if options["no_worker"] else worker_running(own_url=own_url)
        with worker, upkeep_prepared() as upkeep:
            server.run()
        if server.abort_start:
            raise CommandError(f"Cannot listen on {host}:{port}.")

    def _settle_address(self, *, host: str, port: int) -> str:
        """Return this process's own address, which is the public one unless that is set."""
        name = "localhost" if host in EVERY_INTERFACE else f"[{host}]" if ":" in host else host
        own_url = f"http://{name}:{port}"
        settings.ALLOWED_HOSTS.append(name)
        if not os.environ.get("WATCHKEEP_URL"):
            settings.PUBLIC_URL = own_url
            if host in EVERY_INTERFACE:
                self.stderr.write("Set WATCHKEEP_URL to the address that other machines will use.")
        return own_url

    def _greet(self, link: str | None) -> None:
        self.stdout.write(f"Watchkeep is at {settings.PUBLIC_URL} (data in {settings.DATA_DIR}).")
        if link:
            self.stdout.write(f"Create the first admin with this one-time link:\n\n  {link}\n")
        self.stdout.flush()


def _free_port(*, host: str, port: int) -> int:
    """Try the port before anything else, so that a second start changes nothing."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        with socket.create_server((host, port), family=family) as probe:
            return int(probe.getsockname()[1])
    except (OSError, OverflowError) as error:
        raise CommandError(
            f"Cannot listen on {host}:{port}: {error}. Choose another with --host or --port."
        ) from error
