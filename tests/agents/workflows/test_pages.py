import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from agents.models import Execution, Workflow
from tests.agents.workflows.engine import command, file_of, finish, node_of, prompt, start, store
from tests.cast import MADE_UP_KEY

LIST, NEW = "/p/acme/web/workflows/", "/p/acme/web/new-workflow/"
NIGHTLY = f"{LIST}nightly/"
CLEAN = "name: nightly\nnodes:\n  - id: tests\n    run: echo café\n"
MARKUP = "<img src=x>"

pytestmark = pytest.mark.usefixtures("desk")


def upload(cast, content):
    file = SimpleUploadedFile("nightly.yaml", content)
    return cast.member.pages.post(NEW, {"text": "half a thought", "file": file})


def test_an_empty_project_offers_the_examples_to_those_who_may_write_one(cast):
    assert "?example=test-triage" in cast.member.read(LIST)
    assert "?example=" not in cast.reader.read(LIST)
    assert "name: test-triage" in cast.member.read(f"{NEW}?example=test-triage")


def test_a_bad_file_is_kept_and_its_line_is_shown(cast):
    typed = "\r\n" + CLEAN.replace("run:", "rnu:").replace("\n", "\r\n")
    page = cast.member.pages.post(NEW, {"text": typed}).text

    assert "Line 5: There is no key “rnu”" in page
    assert '<pre class="at-fault">    rnu: echo café</pre>' in page
    assert f"\n{typed}</textarea>" in page
    assert not Workflow.objects.exists()


def test_a_secret_is_not_repeated_in_the_refusal(cast):
    page = cast.member.pages.post(NEW, {"text": CLEAN.replace("café", MADE_UP_KEY)}).text
    assert "Line 4: This looks like a secret" in page
    assert page.count(MADE_UP_KEY) == 1


def test_an_upload_from_notepad_is_stored_like_the_clean_file(cast):
    assert upload(cast, CLEAN.replace("\n", "\r\n").encode("utf-16")).url == NIGHTLY
    assert Workflow.objects.get().text == CLEAN


def test_a_bad_upload_moves_into_the_editor_unless_it_cannot_be_read(cast):
    assert "rnu: echo café\n</textarea>" in upload(cast, CLEAN.replace("run", "rnu").encode()).text
    unread = upload(cast, CLEAN.encode("cp1252")).text
    assert "Windows-1252" in unread
    assert "half a thought</textarea>" in unread


def test_a_new_file_does_not_replace_one_of_its_name(cast):
    store(cast)
    assert "already has a workflow" in cast.member.pages.post(NEW, {"text": CLEAN}).text


def test_the_second_of_two_editors_sees_the_first_and_can_then_save(cast):
    store(cast)
    cast.admin.pages.post(f"{NIGHTLY}edit/", {"text": f"{CLEAN}# first", "version": 1})
    second = {"text": f"{CLEAN}# second", "version": 1}

    page = cast.member.pages.post(f"{NIGHTLY}edit/", second).text

    assert "# first</pre>" in page
    assert "# second</textarea>" in page
    assert 'name="version" value="2"' in page


def test_a_double_click_starts_it_once_with_its_inputs(cast):
    store(cast, inputs={"why": None, "target": "test"})
    form = {"idempotency_key": "k", "input-why": "Release", "input-target": ""}

    addresses = {cast.member.pages.post(f"{NIGHTLY}start/", form).url for _ in range(2)}

    execution = Execution.objects.get()
    assert addresses == {execution.get_absolute_url()}
    assert list(execution.inputs.values_list("value", flat=True)) == ["Release", "test"]


def test_a_refused_start_keeps_what_was_typed(cast):
    store(cast, inputs={"why": None, "target": None})
    page = cast.member.pages.post(f"{NIGHTLY}start/", {"input-why": "Release"}).text

    assert "Release</textarea>" in page
    assert "This field is required" in page
    assert not Execution.objects.exists()


def test_an_execution_shows_what_was_recalled_and_left_as_far_as_the_viewer_may_see(cast):
    cast.member.remember("Slow tests open a browser.")
    cast.member.remember("Slow tests bill Globex.", scope="workspace")
    memory = {"recall": {"query": "slow tests"}, "writeback": {"text": "${{ nodes.ask.output }}"}}
    execution = start(cast, file_of(prompt("ask", memory=memory)))
    finish("Share one browser.")

    address, candidate = execution.get_absolute_url(), node_of(execution, "ask").memory_id
    for_member, for_outsider = cast.member.read(address), cast.outsider.read(address)
    assert "Recalled 2 memories" in for_member
    assert f'/review/#memory-{candidate}">Review' in for_member
    assert "Slow tests open a browser." in for_outsider
    assert "Globex" not in for_outsider
    assert str(candidate) not in for_outsider


def test_a_nodes_run_and_its_session_link_back(cast):
    execution = start(cast, file_of(command("tests")))
    link = f'<a href="{execution.get_absolute_url()}">nightly</a>'

    assert f"{link}, at its node tests" in cast.reader.read(execution.runs[0].get_absolute_url())
    assert link in cast.reader.read(execution.session.get_absolute_url())


def test_what_files_and_nodes_say_stays_text(cast):
    inputs = {"x": {"default": MARKUP, "description": MARKUP}}
    nodes = command("a", f"echo '{MARKUP}'"), prompt("b", MARKUP, "a")
    execution = start(cast, store(cast, *nodes, description=MARKUP, inputs=inputs))
    finish(MARKUP)
    finish(MARKUP)

    for address in (LIST, NIGHTLY, f"{NIGHTLY}edit/", execution.get_absolute_url()):
        page = cast.member.read(address)
        assert "&lt;img src=x&gt;" in page
        assert MARKUP not in page
