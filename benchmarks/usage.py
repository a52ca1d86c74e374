"""Times the Usage page over a year's ledger of 30,000 lines, and over one of 300,000.

    python -m benchmarks.usage

Ten times the lines are ten times the sessions and pull requests, by the same team: 20 people, 8
projects, 3 agents and 4 models. Each ledger is a workspace of one new SQLite database, filled
through `record_usage`. The two are asked in turns, in this process, and medians are compared.
"""

import os
import random
import statistics
import tempfile
import time
import uuid
from datetime import timedelta
from decimal import Decimal
from typing import Any

LINES = {"small": 30_000, "large": 300_000}
LINES_PER_SESSION = 30
MODELS = ["claude-sonnet-4-5", "claude-opus-4-1", "gpt-5", "homemade"]
QUERIES = [
    f"period={period}&by={by}" for period in ("30d", "12m") for by in ("person", "pull_request")
]
ROUNDS = 30


def fill(slug: str, *, lines: int) -> Any:
    """Make a workspace, and return its admin."""
    from django.db import transaction
    from django.utils import timezone

    from billing.actions.ledger import UsageItem, record_usage
    from workspaces.actions.agents import create_agent
    from workspaces.actions.members import set_member
    from workspaces.actions.projects import create_project
    from workspaces.actions.users import ensure_user
    from workspaces.actions.workspaces import create_workspace
    from workspaces.actor import SYSTEM
    from workspaces.roles import WorkspaceRole

    dice = random.Random(0)
    inside: dict[str, Any] = {
        "actor": SYSTEM,
        "workspace": create_workspace(actor=SYSTEM, slug=slug),
    }
    people = [ensure_user(actor=SYSTEM, username=f"person-{n}") for n in range(20)]
    projects = [create_project(**inside, slug=f"project-{n}") for n in range(8)]
    agents = [None, *(create_agent(**inside, name=f"agent-{n}") for n in range(3))]
    set_member(**inside, user=people[0], role=WorkspaceRole.ADMIN)

    def item(key: int, *, model: str, at: Any) -> UsageItem:
        cost = Decimal(dice.randrange(100)) / 1_000 if model == "gpt-5" else None
        counts = {name: dice.randrange(5_000) for name in ("input", "cache_read", "output")}
        return UsageItem(key=str(key), model=model, at=at, cost_usd=cost, **counts)  # type: ignore[arg-type]

    with transaction.atomic():
        for number in range(lines // LINES_PER_SESSION):
            at, model = timezone.now() - timedelta(days=365 * dice.random()), dice.choice(MODELS)
            record_usage(
                project=dice.choice(projects),
                user=dice.choice(people),
                agent=dice.choice(agents),
                session_id=uuid.uuid4(),
                pull_request=dice.choice([None, number + 1]),
                items=[item(key, model=model, at=at) for key in range(LINES_PER_SESSION)],
            )
    return people[0]


def main() -> None:
    import django
    from django.core.management import call_command
    from django.test import Client

    django.setup()
    call_command("migrate", verbosity=0)
    client = Client(headers={"Host": "127.0.0.1:8000"})
    for slug, lines in LINES.items():
        client.force_login(fill(slug, lines=lines))
    for query in QUERIES:
        seconds: dict[str, list[float]] = {slug: [] for slug in LINES}
        for slug in [*LINES] * ROUNDS:
            started = time.process_time()
            response = client.get(f"/w/{slug}/usage/?{query}")
            seconds[slug].append(time.process_time() - started)
            if b"Who spent what" not in response.content:
                raise SystemExit(f"{query} did not show usage: {response.status_code}")
        small, large = (1_000 * statistics.median(each) for each in seconds.values())
        print(f"{query:<28} {small:5.1f} ms  {large:5.1f} ms  {large / small:.2f} times")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.pop("DATABASE_URL", None)
        os.environ |= {"WATCHKEEP_DATA_DIR": folder, "DJANGO_SETTINGS_MODULE": "config.settings"}
        main()
