import csv
import json
import re
from datetime import timedelta
from io import StringIO

from django.core.management import call_command
from django.utils import timezone

from tests.cast import Person
from tests.console.steps import url
from workspaces.actions.members import set_member
from workspaces.admin import journal_files
from workspaces.models import CronRun
from workspaces.roles import WorkspaceRole
from workspaces.text.tables import csv_lines


def export(person, ending, query=""):
    response = person.pages.get(f"{url(f'workspaces_journalentry_{ending}')}?{query}")
    assert response.streaming
    text = response.getvalue().decode("utf-8-sig")
    return json.loads(text) if ending == "json" else list(csv.DictReader(StringIO(text)))


def test_an_export_has_each_of_the_workspaces_entries_once(cast, monkeypatch):
    monkeypatch.setattr(journal_files, "ROWS_AT_ONCE", 3)
    ids = list(cast.acme.journal.values_list("pk", flat=True))

    assert len(ids) > 3
    for ending in ("csv", "json"):
        assert [int(row["id"]) for row in export(cast.admin, ending, "o=1")] == ids


def test_an_export_follows_the_filters_and_keeps_text_text(cast):
    tricky = Person("@cmd+1")
    set_member(
        actor=cast.admin.actor, workspace=cast.acme, user=tricky.user, role=WorkspaceRole(10)
    )
    query = "action=member.set&person=admin&days=1"

    [as_csv], [as_json] = export(cast.admin, "csv", query), export(cast.admin, "json", query)

    assert (as_csv["target_name"], as_json["target_name"]) == ("'@cmd+1", "@cmd+1")
    assert json.loads(as_csv["details"]) == as_json["details"] == {"role": "member"}
    cast.acme.journal.update(at=timezone.now() - timedelta(days=2))
    assert export(cast.admin, "json", query) == []


def test_only_text_that_could_be_a_formula_is_marked():
    row = ["=1+1", " -2", "\tx", 'a,"b"', -3, None]

    assert list(csv_lines([row])) == ["\ufeff", '\'=1+1,\' -2,\'\tx,"a,""b""",-3,\r\n']


def test_cron_shows_what_ran_what_is_late_and_what_never_ran(cast):
    call_command("purge_archives", stdout=StringIO())
    long_ago = timezone.now() - timedelta(hours=3)
    for name, finished in {"reap_runs": long_ago, "promote_candidates": None}.items():
        CronRun.objects.create(
            workspace=cast.acme, command=name, started_at=long_ago, finished_at=finished
        )

    def states(person):
        row = r'"title"><code>(\w+)</code>.*?<span class="tag \w*">(.*?)<'
        return dict(re.findall(row, person.read(url("cron")), re.DOTALL))

    assert states(cast.admin).items() >= {
        ("purge_archives", "On time"),
        ("reap_runs", "Overdue"),
        ("promote_candidates", "Did not finish"),
        ("sync_repositories", "Never ran"),
    }
    assert states(cast.rival)["reap_runs"] == "Never ran"
    assert "every 5 minutes" in cast.admin.read(url("cron"))
