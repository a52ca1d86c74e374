import pytest

from workspaces.actions.projects import create_project, default_project
from workspaces.actor import SYSTEM
from workspaces.errors import Forbidden


def test_the_first_member_who_needs_it_makes_it_and_can_use_it_at_once(cast):
    actor = cast.reader.actor
    project = default_project(actor=actor, workspace=cast.acme)

    assert (project.name, project.remote, project.public) == ("General", "", False)
    assert actor.can_write(project)
    assert default_project(actor=cast.admin.actor, workspace=cast.acme) == project


def test_a_project_named_general_is_not_taken_for_it(cast):
    create_project(actor=SYSTEM, workspace=cast.acme, slug="general", public=True)
    assert default_project(actor=cast.member.actor, workspace=cast.acme).slug == "general-2"


def test_it_needs_membership_and_then_a_role(cast):
    with pytest.raises(Forbidden, match="membership"):
        default_project(actor=cast.outsider.actor, workspace=cast.acme)
    default_project(actor=cast.member.actor, workspace=cast.acme)
    with pytest.raises(Forbidden, match="default project"):
        default_project(actor=cast.reader.actor, workspace=cast.acme)
