from agents import sandbox
from tests.cast import MADE_UP_KEY, WEB
from workspaces.actions.members import set_grant
from workspaces.actor import SYSTEM
from workspaces.roles import ProjectRole

SETTINGS, PAGE = f"{WEB}/run-settings", "/p/acme/web/settings/runs/"
USUAL = {"base": "", "setup": "", "checks": [], "reviewer": None, "most_revisions": 3}


def test_the_page_saves_what_the_api_then_changes_in_part(cast):
    fields = {"base": "release/2", "reviewer": "backend", "most_revisions": 0}
    typed = {"setup": "npm ci\r\nmake db", "checks": "make lint\r\n\r\n make test \r\n"}
    cast.admin.pages.post(PAGE, fields | typed)
    saved = fields | {"setup": "npm ci\nmake db", "checks": ["make lint", "make test"]}
    assert cast.member.get(SETTINGS) == saved
    assert "make lint\nmake test" in cast.admin.read(PAGE)
    assert cast.admin.patch(SETTINGS, {"reviewer": ""}) == saved | {"reviewer": None}


def test_writers_read_them_and_project_admins_who_are_members_change_them(cast):
    assert cast.outsider.get(SETTINGS) == USUAL
    cast.reader.get(SETTINGS, expect=403)
    cast.rival.get(SETTINGS, expect=404)
    for person in (cast.outsider, cast.reader):
        set_grant(actor=SYSTEM, project=cast.web, user=person.user, role=ProjectRole.ADMIN)
    for caller in (cast.outsider, cast.member, cast.admin.agent):
        caller.patch(SETTINGS, {"checks": ["env"]}, expect=403)
    assert cast.outsider.pages.get(PAGE).status_code == 403
    assert PAGE not in cast.outsider.read("/p/acme/web/settings/")
    assert cast.reader.patch(SETTINGS, {"checks": ["make"]})["checks"] == ["make"]


def test_bad_settings_change_nothing(cast):
    for changes, said in [
        *(({"base": name}, "branch") for name in ("--force", "a b", "a..b", "a.lock")),
        ({"checks": ["one\ntwo"]}, "one line"),
        ({"checks": ["true"] * 21}, "limit is 20"),
        ({"checks": [f"deploy {MADE_UP_KEY}"]}, "looks like a secret"),
        ({"setup": f"login {MADE_UP_KEY}"}, "looks like a secret"),
        ({"reviewer": "nobody"}, "no agent of that name"),
        ({"most_revisions": 21}, "from 0 to 20"),
    ]:
        answer = cast.admin.patch(SETTINGS, {"base": "main"} | changes, expect=400)
        assert said in answer["error"]["message"]
    assert cast.admin.get(SETTINGS) == USUAL


def test_the_page_says_what_is_wrong_with_the_sandbox(cast, settings, monkeypatch):
    monkeypatch.setattr(sandbox, "problem", lambda: "Install it.")
    assert "managed runs are refused.</strong> Install it." in cast.admin.read(PAGE)
    settings.SANDBOX = False
    assert "has turned the sandbox off" in cast.admin.read(PAGE)
