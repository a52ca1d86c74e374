"""What happens to notes when projects come and change. None may become more visible."""

from memory.notes.learned import lines_of
from memory.notes.moving import move_note
from tests.cast import API
from tests.memory.notes.steps import do, learn, seen_by, stored, write
from workspaces.actions.projects import create_project, update_project


def test_a_new_project_cannot_take_over_a_note_by_taking_its_projects_name(cast):
    update_project(actor=cast.admin.actor, project=cast.api, name="Billing")
    write(cast.member, "Rates", project="Billing")
    create_project(actor=cast.reader.actor, workspace=cast.acme, slug="billing", public=True)

    write(cast.admin, "Rates", "Edited.", project="Billing")
    do(move_note, cast.admin, path="Rates", to="Standards/Rates")
    assert stored("Standards/Rates").project == cast.api
    assert seen_by(cast.reader) == set()


def test_a_note_outlives_its_projects_name(cast):
    update_project(actor=cast.admin.actor, project=cast.api, name="Billing")
    write(cast.member, "Rates", project="Billing")
    update_project(actor=cast.admin.actor, project=cast.api, name="Payments")
    assert write(cast.member, "Rates", "Edited.", project="Billing").project == cast.api


def test_a_project_made_after_its_folder_gains_no_note_and_hides_none(cast):
    write(cast.member, "Projects/Shop/Ideas")
    write(cast.member, "Projects/Shop/Rates", project="api")
    shop = create_project(actor=cast.member.actor, workspace=cast.acme, slug="shop", public=True)

    assert seen_by(cast.reader) == {"Projects/Shop/Ideas"}
    assert seen_by(cast.outsider) == set()
    assert write(cast.member, "Projects/Shop/Ideas", "Edited.").project == shop


def test_another_client_changes_what_runs_get_and_not_who_reads(cast):
    write(cast.member, "Clients/Globex/Terms", "Net 30.")
    write(cast.member, "Clients/Globex/Rates", "Ninety.", project="api")
    update_project(actor=cast.admin.actor, project=cast.web, client="Globex")
    briefing = cast.member.start()["briefing"]
    assert ("Net 30." in briefing, "Ninety." in briefing) == (True, False)
    assert seen_by(cast.reader) == {"Clients/Globex/Terms"}
    assert seen_by(cast.outsider) == set()

    update_project(actor=cast.admin.actor, project=cast.web, client="Initech")
    assert "Net 30." not in cast.member.start()["briefing"]


def test_an_admin_moves_the_default_and_its_lines_follow_for_its_readers_only(cast):
    def lines(person, path):
        return [line.text for line in lines_of(person.actor, stored(f"Agents/backend/{path}"))]

    assert "Make this the default" in cast.admin.read("/p/acme/api/settings/")
    cast.admin.pages.post("/p/acme/api/settings/default/")
    assert "Make this the default" not in cast.admin.read("/p/acme/api/settings/")
    learn(cast, "Seed the clock.", project=API)
    assert lines(cast.member, "General notes") == ["Seed the clock."]
    assert lines(cast.reader, "General notes") == []

    cast.admin.pages.post("/p/acme/web/settings/default/")
    assert cast.acme.projects.get(is_default=True) == cast.web
    assert lines(cast.member, "api") == ["Seed the clock."]
    assert lines(cast.member, "General notes") == []
