"""What the sample team has written down."""

from collections.abc import Mapping

from memory.actions.remember import remember
from memory.context.actions import edit_context
from memory.decisions.writing import write_decision
from memory.models import DecisionStatus
from memory.notebook.editing import edit_notebook
from memory.notes.writing import write_note
from sessions.actions.tasks import create_task
from workspaces.actor import Actor
from workspaces.models import Project

# Project (None for the workspace), kind, pinned, text.
MEMORIES = [
    (None, "convention", True, "Never push to `main`. Every change goes through a pull request."),
    (None, "constraint", False, "Logs must not hold customers' names or addresses."),
    ("shop", "convention", True, "Money is an integer number of cents, never a float."),
    ("shop", "fact", False, "`make test` runs the whole suite, in about ten seconds."),
    ("shop", "convention", False, "Use pnpm, never npm."),
    ("shop", "gotcha", False, "Exports of orders must stream: some shops have a million of them."),
    ("payments", "lesson", False, "Profile a slow page with `make profile` before changing it."),
]

# Project, title, description.
TASKS = [
    ("shop", "Show the discount on each line of the cart", "Customers see only the cart's total."),
    ("payments", "Allow a partial refund", "Refunds of one charge must not add up to more."),
]

NOTEBOOK = """\
# Working on the shop

- The cart and checkout are in `src/`. The storefront is in `web/`.
- Prices come from the catalogue. Never compute one in a template.
- A change to checkout needs a test with a discount and one without."""

NOTES = {
    "Standards/Logging": """\
---
roles: [backend]
tags: [operations]
---
Log one JSON object for each event, with the order's id and never the customer's name.

## Levels
`error` wakes someone, so use it only for what [[Deploying#Rolling back|a rollback]] could mend.
""",
    "Projects/shop/Deploying": """\
---
tags: [operations, runbook]
---
Every merge to `main` goes to staging. Production follows on weekdays, before 15:00.

## Rolling back
1. Promote the previous release.
2. Check the [[Logging|logs]] for failed checkouts, and tell [[Refunds|payments]] of any.
""",
    "Projects/payments/Refunds": """\
A refund is a new ledger entry that points at the charge. It follows [[Logging]]. #runbook
""",
}


def write_knowledge(actor: Actor, projects: Mapping[str, Project]) -> None:
    shop, payments = projects["shop"], projects["payments"]
    for slug, kind, pinned, text in MEMORIES:
        project = projects[slug] if slug else None
        remember(
            actor=actor,
            workspace=shop.workspace,
            project=project,
            text=text,
            kind=kind,
            pinned=pinned,
        )
    edit_notebook(actor=actor, project=shop, text=NOTEBOOK)
    for path, text in NOTES.items():
        write_note(actor=actor, workspace=shop.workspace, path=path, text=text)
    edit_context(
        actor=actor,
        project=payments,
        stack="Python\nDjango\nPostgreSQL",
        environments="production https://payments.example.com",
    )
    edit_context(
        actor=actor,
        project=shop,
        stack="Python\nDjango\nTypeScript",
        environments="production https://shop.example.com\nstaging https://staging.example.com",
        uses=[payments.slug],
    )
    write_decision(
        actor=actor,
        project=payments,
        title="The ledger is append-only",
        context="An edited entry hid a double refund for a week.",
        decision="No entry is changed or deleted. A correction is a new entry.",
        rationale="Auditors can replay any day's balance.",
        status=DecisionStatus.ACCEPTED,
    )
    write_decision(
        actor=actor,
        project=shop,
        title="Round once, on the cart's total",
        context="Rounding each line left totals a cent off.",
        decision="Discounts apply to exact amounts. Only the total is rounded, half up.",
    )
    for slug, title, description in TASKS:
        create_task(actor=actor, project=projects[slug], title=title, description=description)
