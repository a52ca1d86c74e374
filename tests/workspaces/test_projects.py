import pytest

from tests.cast import API, WEB
from workspaces.actions.workspaces import update_workspace
from workspaces.actor import SYSTEM
from workspaces.models import Project, Workspace
from workspaces.remotes import remote_key
from workspaces.roles import GRANTABLE_ROLES, ProjectRole


def create(person, slug, remote=""):
    return person.pages.post("/w/acme/new-project/", {"name": slug, "slug": slug, "remote": remote})


def test_a_workspace_is_made_from_the_page_with_its_maker_as_admin(cast):
    response = cast.admin.pages.post("/new-workspace/", {"name": "Labs", "slug": "labs"})

    assert response.url == "/w/labs/"
    labs = Workspace.objects.get(slug="labs")
    assert (labs.base_role, labs.memberships.get().user) == (ProjectRole.WRITE, cast.admin.user)


def test_a_member_who_makes_a_project_administers_it(cast):
    assert create(cast.reader, "tools").url == "/p/acme/tools/"

    project = Project.objects.get(slug="tools")
    assert (cast.reader.actor.project_role(project), project.public) == (ProjectRole.ADMIN, False)


@pytest.mark.parametrize(
    "remote",
    [
        "git@Example.com:acme/web.git",
        "ssh://git@example.com:2222/acme/web",
        "https://example.com/Acme/web.git/",
    ],
)
def test_every_spelling_of_a_remote_is_one_repository(remote):
    assert remote_key(remote) == "example.com/acme/web"


@pytest.mark.parametrize(
    ("slug", "remote", "reason"),
    [
        ("web", "", "has a project with that short name"),
        ("Web Shop", "", "lower-case letters"),
        ("twin", "https://example.com/clientA/api", "has a project for that repository"),
        ("new", "https://me:pass@example.com/a/b", "password out of the remote"),
        ("new", "just words", "A remote looks like"),
    ],
)
def test_a_bad_project_is_refused_beside_what_was_typed(cast, slug, remote, reason):
    for client in ("a", "b"):
        assert (
            create(
                cast.admin, client, f"git@example.com:client{client.upper()}/api.git"
            ).status_code
            == 302
        )

    html = create(cast.admin, slug, remote).text
    assert reason in html
    assert f'value="{slug}"' in html


def test_a_role_is_the_highest_of_grant_and_base_role(cast):
    update_workspace(actor=SYSTEM, workspace=cast.acme, base_role=ProjectRole.WRITE)

    cast.reader.start(WEB)
    cast.reader.start(API)
    cast.outsider.get(f"{API}/runs", expect=404)


def test_the_queryset_and_the_role_agree(cast):
    for person in (cast.admin, cast.member, cast.reader, cast.outsider, cast.rival):
        for role in GRANTABLE_ROLES:
            held = {p for p in Project.objects.all() if person.actor.project_role(p) >= role}
            assert set(Project.objects.visible_to(person.actor, role=role)) == held


def test_the_operator_has_no_role_in_a_workspace(cast):
    cast.rival.user.is_superuser = True
    cast.rival.user.save()

    cast.rival.get(f"{WEB}/runs", expect=404)
