import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from agents.models import Run
from sessions.models import Task
from tests.agents.work.conftest import PAGES, advance, hold, open_pull, queue
from tests.cast import DOCS, MADE_UP_KEY, WEB
from workspaces.models import Agent, JournalEntry, Project


def add(person, **fields):
    return person.post(f"{WEB}/tasks", {"title": "Round totals"} | fields)


def test_keys_count_on_from_the_highest_that_is_taken(team):
    assert add(team.member)["key"] == "WEB-1"
    team.member.start(task="web-41")
    add(team.member, key="WEB-" + "9" * 46)
    assert add(team.member.agent)["key"] == "WEB-42"

    taken = team.member.post(f"{WEB}/tasks", {"title": "Again", "key": "web-1"}, expect=409)
    assert taken["error"]["code"] == "exists"
    assert add(team.member, key="WEB-41")["title"] == "Round totals"  # it had only been named
    assert Task.objects.count() == 4


def test_a_task_is_edited_finished_and_reopened_without_its_secrets(team):
    path = f"{WEB}/tasks/{add(team.member, description=f'Use {MADE_UP_KEY}')['key']}"
    done = team.member.patch(path, {"title": f"Drop {MADE_UP_KEY}", "done": True})
    assert done["done"]
    assert done["description"].startswith("Use ")
    assert MADE_UP_KEY not in str(done)
    assert team.member.list(f"{WEB}/tasks?state=open") == []
    assert team.member.post(f"{path}/assign", {}, expect=409)["error"]["code"] == "finished"

    team.member.pages.post(f"{PAGES}/tasks/WEB-1/state/", {"state": "open"})
    team.member.pages.post(f"{PAGES}/tasks/WEB-1/edit/", {"title": "Cents", "description": ""})
    (task,) = team.reader.list(f"{WEB}/tasks?state=open&q=cent")
    assert (task["title"], task["description"]) == ("Cents", "")
    assert "Cents" not in str(list(JournalEntry.objects.values()))


def test_bad_tasks_and_those_who_may_not_write_are_refused(team):
    for bad in ({"title": "x" * 201}, {"description": "x" * 20_001}, {"key": "a b"}):
        team.member.post(f"{WEB}/tasks", {"title": "Fine"} | bad, expect=400)
    team.member.post(f"{WEB}/tasks", {"title": "Fine", "key": MADE_UP_KEY}, expect=400)
    for caller, status in ((team.reader, 403), (team.member.start().api, 403), (team.rival, 404)):
        caller.post(f"{WEB}/tasks", {"title": "Fine"}, expect=status)
    assert not Task.objects.exists()


def test_any_key_has_a_page_of_its_own(team):
    for key in ("#12", "acme/web#3", "a/../b", "x/edit", "new", "v1.2"):
        team.member.start(task=key)
        address = Task.objects.get(key=key).get_absolute_url()
        assert f"<h1>{key}</h1>" in team.reader.read(address)
        assert f'href="{address}"' in team.reader.read(f"{PAGES}/")
    assert team.reader.get(f"{WEB}/tasks/acme/web%233")["key"] == "acme/web#3"


def test_work_that_only_a_private_run_named_is_not_listed_for_others(team):
    team.member.start(DOCS, task="TAKEOVER-1", pull_request=3, private=True)
    assert team.member.list(f"{DOCS}/tasks", "key") == ["TAKEOVER-1"]
    assert team.member.list(f"{DOCS}/pulls", "number") == [3]
    for other in (team.admin, team.anonymous):
        assert other.list(f"{DOCS}/tasks") == other.list(f"{DOCS}/pulls") == []
        assert "TAKEOVER" not in other.read("/p/acme/docs/tasks/")


def test_assigning_an_agent_queues_one_run_with_the_tasks_words(team):
    add(team.member, description="To cents.")
    form = {"agent": "backend", "prompt": "Add a test.", "idempotency_key": "one"}
    for _ in range(2):
        assert team.member.pages.post(f"{PAGES}/tasks/WEB-1/assign/", form).status_code == 302

    run = Run.objects.get()
    assert (run.kind, run.prompt) == ("implement", "Round totals\n\nTo cents.\n\nAdd a test.")
    advance(run, current_step="Editing cart.py")
    for address in ("tasks/", "tasks/WEB-1/"):
        page = team.reader.read(f"{PAGES}/{address}")
        assert all(words in page for words in ("backend", "Implementing", "Editing cart.py"))
    team.member.post(f"{WEB}/tasks/WEB-1/assign", {}, expect=409)

    team.member.post(f"/runs/{run.pk}/stop")
    advance(run, "stopped")
    assert team.reader.list(f"{WEB}/tasks?state=needs_you", "key") == ["WEB-1"]
    team.member.agent.post(f"{WEB}/tasks/WEB-1/assign", {}, expect=409)
    assert team.member.post(f"{WEB}/tasks/WEB-1/assign", {}, expect=201)["state"] == "queued"
    assert team.reader.list(f"{WEB}/tasks?state=needs_you") == []


def test_a_refused_start_shows_its_fix_and_keeps_what_was_typed(team):
    add(team.member)
    Project.objects.update(remote="")
    typed = {"agent": "backend", "title": "New", "kind": "implement"}
    typed |= dict.fromkeys(["description", "prompt"], "Long thoughts")
    for address in ("new-task/", "new-run/", "tasks/WEB-1/assign/"):
        page = team.member.pages.post(f"{PAGES}/{address}", typed).text
        assert "Add one in its settings" in page
        assert "Long thoughts</textarea>" in page
    assert (Task.objects.count(), Run.objects.count()) == (1, 0)


@pytest.mark.parametrize(("address", "model"), [("new-task/", Task), ("new-run/", Run)])
def test_a_double_click_does_it_once_but_other_words_do_it_again(team, address, model):
    key = re.search(r'"idempotency_key" value="(.+?)"', team.member.read(f"{PAGES}/{address}"))[1]
    for words in ("First", "First", "Second"):
        form = {"title": words, "prompt": words, "kind": "plan", "idempotency_key": key}
        assert team.member.pages.post(f"{PAGES}/{address}", form).status_code == 302
    assert model.objects.count() == 2


def test_lists_make_as_many_queries_for_many_rows_as_for_few(team):
    def grow(numbers):
        for number in numbers:
            task = Task.objects.create(project=team.web, key=f"T-{number}", title="Task")
            open_pull(team, number, task=task)
            run = queue(team, "revise", pull_request=number, task=task.key)
            hold(run, "Stuck.") if number % 2 else advance(run)
            open_pull(team, 100 + number, task=Task.objects.earliest("pk"))

    def counts():
        pages = (f"{PAGES}/{name}" for name in ("", "tasks/", "tasks/T-1/", "pulls/"))
        for address in (*pages, "/w/acme/ready/", f"{WEB}/tasks", f"{WEB}/pulls"):
            with CaptureQueriesContext(connection) as queries:
                (team.member.get if address.startswith(WEB) else team.member.read)(address)
            yield address, len(queries)

    grow([1, 2])
    list(counts())  # signs in
    few = dict(counts())
    grow(range(3, 9))
    assert dict(counts()) == few


def test_a_new_task_says_why_no_agent_could_start(team, settings):
    page = f"{PAGES}/new-task/"
    assert "notice warning" not in team.member.read(page)
    Agent.objects.update(command=[])
    assert "No agent has a harness yet" in team.member.read(page)
    settings.ALLOW_LOCAL_REMOTES = False
    Project.objects.update(remote="/srv/web.git")
    assert "WATCHKEEP_ALLOW_LOCAL_REMOTES" in team.member.read(page)
    assert "Cannot be used" in team.admin.read(f"{PAGES}/settings/runs/")


def test_a_task_that_is_ready_leads_to_its_pull_request(team):
    add(team.member)
    open_pull(team, 7, task=Task.objects.get())
    assert f'href="{PAGES}/pulls/7/">Look at #7' in team.member.read(f"{PAGES}/tasks/WEB-1/")


def test_resume_says_what_it_needs_where_no_agent_has_a_harness(cast):
    page = cast.member.read(f"/sessions/{cast.member.record()['id']}/")
    assert "No agent has a harness yet" in page
