import pytest
from django.core import serializers
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.cast import API, MADE_UP_KEY, WEB
from workspaces.actions.members import set_grant
from workspaces.actions.variables import set_variable
from workspaces.actor import SYSTEM
from workspaces.environment import environment_for
from workspaces.errors import Conflict, Invalid
from workspaces.models import JournalEntry, Token, Variable, Workspace
from workspaces.roles import ProjectRole
from workspaces.text.masks import MARK

ACME, PAGE, WEB_PAGE = "/workspaces/acme", "/w/acme/secrets/", "/p/acme/web/secrets/"
VALUE = "blue heron wades"


def put(person, name, value=VALUE, *, place=ACME, expect=None, **body):
    return person.call("PUT", f"{place}/variables/{name}", {"value": value, **body}, expect=expect)


def given(cast, person, project):
    return environment_for(workspace=cast.acme, project=project, user=person.user)


def test_a_secret_is_in_no_answer_page_or_row(cast):
    answer = put(cast.admin, "KEY", expect=201)
    assert (answer["secret"], answer["value"]) == (True, None)
    pages = [PAGE, WEB_PAGE, f"{PAGE}{Variable.objects.get().pk}/", "/w/acme/journal/"]
    rows = serializers.serialize("json", [*Variable.objects.all(), *JournalEntry.objects.all()])
    everything = [rows, str(cast.admin.get(f"{ACME}/variables")), *map(cast.admin.read, pages)]
    assert not any(VALUE in text for text in everything)
    environment = given(cast, cast.member, cast.web)
    assert (environment.values, environment.secrets) == ({"KEY": VALUE}, (VALUE,))
    assert VALUE not in repr(environment)


def test_a_projects_override_the_workspaces_and_an_outsider_gets_no_workspace_secret(cast):
    put(cast.admin, "SHARED")
    put(cast.admin, "KEY", "the workspace's")
    put(cast.admin, "NODE_ENV", "test", secret=False)
    put(cast.admin, "KEY", "the project's", place=WEB)
    put(cast.admin, "OTHER", place=API)
    own = {"KEY": "the project's", "NODE_ENV": "test"}
    assert given(cast, cast.member, cast.web).values == own | {"SHARED": VALUE}
    assert given(cast, cast.outsider, cast.web).values == own
    assert given(cast, cast.outsider, cast.web).secrets == ("the project's",)
    assert given(cast, cast.member, None).values["KEY"] == "the workspace's"
    assert "Overridden" in cast.admin.read(WEB_PAGE)


def test_only_workspace_admins_in_person_reach_them(cast):
    put(cast.admin, "KEY", place=WEB)
    set_grant(actor=SYSTEM, project=cast.web, user=cast.member.user, role=ProjectRole.ADMIN)
    for caller in (cast.member, cast.admin.agent):
        for place in (ACME, WEB):
            caller.get(f"{place}/variables", expect=403)
            put(caller, "KEY", place=place, expect=403)
            caller.delete(f"{place}/variables/KEY", expect=403)
    cast.rival.get(f"{WEB}/variables", expect=404)
    row = Variable.objects.get().pk
    for url in (PAGE, WEB_PAGE, f"{WEB_PAGE}{row}/", f"{WEB_PAGE}{row}/delete/"):
        assert cast.member.pages.post(url).status_code == 403
    assert cast.rival.pages.post(f"/p/rival/web/secrets/{row}/delete/").status_code == 404
    assert cast.admin.pages.post(f"{PAGE}{row}/delete/").status_code == 404


def test_bad_input_is_refused_without_repeating_it(cast, limits):
    limits(variable_chars=50)
    for name, value, secret, said in [
        ("1ST", VALUE, True, "starts with no digit"),
        ("A-B", VALUE, True, "letters, digits"),
        ("HOME", VALUE, True, "kept for the sandbox"),
        ("WATCHKEEP_MCP_TOKEN", VALUE, True, "kept for the sandbox"),
        (MADE_UP_KEY, VALUE, True, "name looks like a secret"),
        ("KEY", "blue\0heron", True, "NUL"),
        ("KEY", "x" * 51, True, "limit is 50"),
        ("KEY", "heron", True, "at least 8"),
        ("KEY", MADE_UP_KEY, False, "Save it as a secret"),
        ("DB_PASSWORD", "heron-7-wades", False, "Save it as a secret"),
    ]:
        message = put(cast.admin, name, value, secret=secret, expect=400)["error"]["message"]
        assert said in message
        assert value not in message
        assert MADE_UP_KEY not in message
    assert not Variable.objects.exists()


def test_a_full_place_still_takes_a_replacement(cast, limits):
    limits(variables=1)
    put(cast.admin, "ONE")
    assert put(cast.admin, "TWO", expect=409)["error"]["code"] == "full"
    put(cast.admin, "ONE", "another value", expect=200)
    put(cast.admin, "TWO", place=WEB, expect=201)


def test_a_secret_turns_plain_only_with_a_new_value(cast):
    put(cast.admin, "MODE")
    cast.admin.call("PUT", f"{ACME}/variables/MODE", {"secret": False}, expect=400)
    page = f"{PAGE}{Variable.objects.get().pk}/"
    cast.admin.pages.post(page, {"is_secret": "False", "value": ""})
    assert cast.admin.list(f"{ACME}/variables", "value") == [""]
    cast.admin.pages.post(page, {"is_secret": "False", "value": "<b>fast"})
    assert "&lt;b&gt;fast" in cast.admin.read(PAGE)


def test_a_pasted_key_keeps_its_lines_and_is_not_overwritten_by_adding(cast):
    cast.admin.pages.post(WEB_PAGE, {"name": " PEM ", "value": " \r\nline one\r\nline two\r\n"})
    again = cast.admin.pages.post(WEB_PAGE, {"name": "PEM", "value": VALUE})
    assert "PEM is already set" in again.text
    assert given(cast, cast.member, cast.web).values == {"PEM": "line one\nline two"}


def test_a_refused_form_keeps_all_but_a_secret(cast):
    def refused(**fields):
        return cast.admin.pages.post(PAGE, fields).text

    page = refused(name="BAD NAME", value=VALUE)
    assert "BAD NAME" in page
    assert "Enter it again" in page
    assert VALUE not in page
    assert VALUE in refused(name="BAD NAME", value=VALUE, is_secret="False")
    assert MADE_UP_KEY not in refused(name="KEY", value=MADE_UP_KEY, is_secret="False")
    assert MADE_UP_KEY not in refused(name=MADE_UP_KEY, value=VALUE)
    assert VALUE not in refused(name=f"KEY={VALUE}")
    assert VALUE not in refused(name="KEY", value=VALUE, is_secret="neither")


def test_they_are_deleted_by_page_and_by_api(cast):
    put(cast.admin, "ONE")
    put(cast.admin, "TWO")
    cast.admin.delete(f"{ACME}/variables/ONE", expect=204)
    assert 'data-confirm="Delete TWO?' in cast.admin.read(PAGE)
    cast.admin.pages.post(f"{PAGE}{Variable.objects.get().pk}/delete/")
    assert "No secrets or variables yet" in cast.admin.read(PAGE)
    assert JournalEntry.objects.filter(action="variable.deleted").count() == 2


def test_a_secret_whose_key_is_lost_is_named_and_can_be_replaced(cast, settings):
    put(cast.admin, "KEY")
    settings.SECRET_KEY = "another-" * 8
    with pytest.raises(Conflict, match=r"The workspace's KEY: .*Enter it again"):
        given(cast, cast.member, cast.web)
    assert "cannot be decrypted" in cast.admin.read(PAGE)
    assert cast.admin.list(f"{ACME}/variables", "readable") == [False]
    put(cast.admin, "KEY")
    assert given(cast, cast.member, cast.web).secrets == (VALUE,)


def test_what_a_sandbox_sends_is_masked_but_for_plain_variables(cast):
    put(cast.admin, "KEY")
    put(cast.admin, "NODE_ENV", "production", secret=False)
    run = cast.member.start()
    Token.objects.filter(run_id=run["id"]).update(in_sandbox=True)
    text = f"In production the key is {VALUE}"
    run.report(steps=[text], entries=[{"kind": "message", "text": text}])
    masked = f"In production the key is {MARK}"
    assert cast.member.get(run.path)["current_step"] == masked
    assert cast.member.list(f"{run.session_path}/entries", "text")[-1] == masked
    assert run.api.remember(text)["text"] == masked


def test_the_lists_make_as_many_queries_for_many_rows(cast):
    def queries(names):
        for name in names:
            put(cast.admin, name)
            put(cast.admin, name, place=WEB)
            cast.admin.post(f"{ACME}/agents", {"name": name, "harness": "codex"})
        cast.admin.read(PAGE)
        with CaptureQueriesContext(connection) as made:
            cast.admin.read(WEB_PAGE)
            cast.admin.read("/w/acme/agents/")
            cast.admin.get(f"{WEB}/variables")
            cast.admin.get(f"{ACME}/agents")
        return len(made)

    assert queries("A") == queries("BCDE")


def test_a_variable_cannot_be_put_into_another_workspaces_project(cast):
    elsewhere = Workspace.objects.exclude(pk=cast.acme.pk).get()

    with pytest.raises(Invalid, match="another workspace"):
        set_variable(actor=SYSTEM, workspace=elsewhere, project=cast.web, name="KEY", value=VALUE)
