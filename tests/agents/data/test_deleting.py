from agents.models import Run
from billing.models import Usage
from tests.agents.test_broadcasts import CLOSED, heard
from tests.cast import API, WEB
from tests.connector_calls import attach
from tests.memory.context.calls import put_context
from tests.memory.stock import stock, tables_holding
from workspaces.actions.members import set_grant
from workspaces.actor import SYSTEM
from workspaces.models import Invitation, JournalEntry, Project, ProjectGrant
from workspaces.roles import ProjectRole

DELETE_WEB = "/p/acme/web/delete/"


def delete_web(person, confirmation="web"):
    return person.pages.post(DELETE_WEB, {"confirmation": confirmation})


def agent_page(cast):
    return f"/w/acme/agents/{cast.acme.agents.get().pk}/delete/"


def test_a_deleted_project_leaves_nothing_of_its_own(cast):
    stock(cast.member, mark="doomed")
    stock(cast.member, API, mark="spared")
    put_context(cast.member, environments="live https://doomed-host.example.com")
    cast.admin.pages.post("/p/acme/web/access/", {"role": ProjectRole.READ.value})
    attach(cast.member.agent)
    run = cast.member.start(private=True)
    assert Invitation.objects.exists()

    question = cast.admin.read(DELETE_WEB)
    assert "<li>4 runs</li>" in question
    assert "2 runs are under way" in question
    assert delete_web(cast.admin).url == "/w/acme/fleet/"

    assert tables_holding("doomed-") == set()
    assert tables_holding("spared-memory") == {"Memory", "Version", "Evidence"}
    assert not Invitation.objects.exists()
    assert not ProjectGrant.objects.filter(user=cast.outsider.user).exists()
    assert Usage.objects.get().project == cast.api
    assert JournalEntry.objects.get(action="project.deleted").details["runs"] == 4
    run.report(expect=401)
    cast.member.agent.get(f"{WEB}/runs", expect=404)


def test_what_a_project_gave_to_others_stays_without_its_details(cast):
    shared = cast.member.remember("For all", scope="workspace", evidence="Seen in web only")
    put_context(cast.member, API, stack="Go", uses=["web"])
    run = cast.member.start(API)
    assert tables_holding("Seen in web only") == {"Evidence"}
    delete_web(cast.admin)

    assert cast.member.get(f"/memories/{shared['id']}")["status"] == "kept"
    assert tables_holding("Seen in web only") == set()
    briefing = cast.member.get(f"{run.path}/briefing")["text"]
    assert "Stack: Go" in briefing
    assert "Uses the project" not in briefing


def test_a_project_goes_only_when_a_workspace_admin_types_its_name(cast):
    set_grant(actor=SYSTEM, project=cast.web, user=cast.member.user, role=ProjectRole.ADMIN)

    assert delete_web(cast.member).status_code == 403
    assert "/data/" not in cast.member.read("/p/acme/web/settings/")
    assert delete_web(cast.rival).status_code == 404
    assert "Type web to delete" in delete_web(cast.admin, "api").text
    assert Project.objects.filter(pk=cast.web.pk).exists()


def test_open_pages_hear_a_clearing_and_are_closed_by_a_deletion(committed_cast):
    cast = committed_cast
    cast.member.start().report(status="done")

    def clear():
        cast.admin.post(f"{WEB}/clear", {"parts": ["runs"]})

    assert {"topics": ["runs", "sessions"]} in heard(cast.reader, "/live/acme/web", during=clear)
    events = heard(cast.reader, "/live/acme/web", during=lambda: delete_web(cast.admin), patience=5)
    assert events[-1] == CLOSED


def test_a_deleted_agent_takes_only_the_memories_for_it(cast):
    cast.member.remember("Only-for-backend here", agent="backend")
    cast.member.remember("Only-for-backend everywhere", agent="backend", scope="workspace")
    run = cast.member.start(agent="backend")
    run.report(learned=[{"text": "Good for all"}])

    assert "2 memories" in cast.admin.read(agent_page(cast))
    cast.admin.pages.post(agent_page(cast))
    assert tables_holding("Only-for-backend") == set()
    assert cast.member.list(f"{WEB}/memory?status=candidate", "text") == ["Good for all"]
    assert JournalEntry.objects.get(action="agent.deleted").details == {"memories": 2, "notes": 0}


def test_a_deleted_agents_run_goes_on_reporting(cast):
    run = cast.member.start(agent="backend")
    cast.admin.pages.post(agent_page(cast))

    usage = [{"key": "a", "model": "m", "output": 1}]
    answer = run.report(steps=["On"], usage=usage, learned=[{"text": "Still"}], status="done")
    assert (answer["status"], list(answer["learned"][0])) == ("done", ["id"])
    assert Run.objects.get().agent is None


def test_only_its_workspaces_admin_deletes_an_agent(cast):
    assert cast.member.pages.post(agent_page(cast)).status_code == 403
    assert cast.rival.pages.post(agent_page(cast).replace("acme", "rival")).status_code == 404
    assert cast.acme.agents.exists()
