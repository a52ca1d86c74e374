import re

import pytest

from agents.models import Machine
from workspaces.actions.members import set_grant
from workspaces.actor import SYSTEM
from workspaces.models import Workspace
from workspaces.roles import ProjectRole, WorkspaceRole

PAGE, SHOP = "/w/labs/first-steps/", "/repos/labs/shop"


@pytest.fixture
def labs(cast):
    made = cast.admin.pages.post("/new-workspace/", {"name": "Labs", "slug": "labs"}, follow=True)
    assert made.redirect_chain[-1][0] == PAGE
    return Workspace.objects.get(slug="labs")


def steps(person, state):
    return re.findall(rf'id="step-(\w+)">\s*<span[^>]*>{state}<', person.read(PAGE))


def test_each_step_is_ticked_by_doing_it(cast, labs):
    admin = cast.admin
    doings = {
        "project": lambda: admin.pages.post("/w/labs/new-project/", {"name": "S", "slug": "shop"}),
        "machine": lambda: Machine.objects.create(workspace=labs, user=admin.user, key="k"),
        "history": lambda: admin.record(SHOP),
        "run": lambda: admin.start(SHOP),
        "memory": lambda: admin.remember("Tabs", SHOP),
        "people": lambda: set_grant(
            actor=SYSTEM,
            project=labs.projects.get(slug="shop"),
            user=cast.outsider.user,
            role=ProjectRole.READ,
        ),
        "agent": lambda: labs.agents.create(name="backend", harness="gemini"),
        "budget": lambda: labs.budgets.create(run_usd=5),
        "retention": lambda: labs.retention_policies.create(archive_after_days=30),
    }
    for number, (name, do) in enumerate(doings.items()):
        assert steps(admin, "Done") == list(doings)[:number]
        assert steps(admin, "Next") == [name]
        do()
    assert "All done" in admin.read(PAGE)


def test_every_link_of_the_steps_opens(cast, labs):
    cast.admin.pages.post("/w/labs/new-project/", {"name": "Shop", "slug": "shop"})
    guide = cast.admin.read(PAGE).partition('id="first-steps"')[2]

    links = re.findall('<a [^>]*href="([^"]+)"', guide)

    assert len(links) == 9
    assert {cast.admin.pages.get(link).status_code for link in links} == {200}
    assert "--project labs/shop" in guide


def test_admins_start_there_until_one_hides_the_steps(cast, labs):
    labs.memberships.create(user=cast.member.user, role=WorkspaceRole.MEMBER)
    assert cast.member.pages.get("/w/labs/").url == "/w/labs/fleet/"
    assert PAGE not in cast.member.read("/w/labs/fleet/")
    assert cast.admin.read("/w/labs/fleet/").count(PAGE) == 2

    cast.admin.pages.post(f"{PAGE}hide/")

    assert cast.admin.pages.get("/w/labs/").url == "/w/labs/fleet/"
    assert cast.admin.read("/w/labs/fleet/").count(PAGE) == 1  # in the workspace's menu


def test_a_provisioned_workspace_starts_at_its_fleet(cast):
    assert cast.admin.pages.get("/w/acme/").url == "/w/acme/fleet/"


def test_a_collaborator_counts_beside_the_admins_own_grant(cast, labs):
    shop = labs.projects.create(slug="shop", name="Shop")
    set_grant(actor=SYSTEM, project=shop, user=cast.admin.user, role=ProjectRole.ADMIN)
    assert "people" not in steps(cast.admin, "Done")

    set_grant(actor=SYSTEM, project=shop, user=cast.outsider.user, role=ProjectRole.READ)

    assert "people" in steps(cast.admin, "Done")
