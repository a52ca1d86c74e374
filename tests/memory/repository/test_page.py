import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from memory import jobs
from memory.models import Memory
from tests.cast import DOCS, MADE_UP_KEY, WEB
from tests.jobs import found_again

PAGE = "/p/acme/web/memory/repository/"


def test_before_a_read_it_says_what_will_appear_and_gives_the_command(cast):
    page = cast.member.read(PAGE)
    assert "Not read yet" in page
    assert "watchkeep sync --project acme/web" in page
    assert "Read now" not in page
    refused = cast.member.post(f"{WEB}/repository/read", expect=409)
    assert refused["error"]["code"] == "no_remote"


def test_it_shows_what_was_captured_skipped_and_flagged(cast, push, origin):
    push({"AGENTS.md": "- Use <b>tabs</b>\n"})
    push({"AGENTS.md": f"- Use spaces\n- The key is {MADE_UP_KEY}\n"})
    page = cast.reader.read(PAGE)
    commit = origin.git("rev-parse", "HEAD")
    for words in (commit, "Fetched by the server", "1 kept", "AGENTS.md, line 2", "Use &lt;b&gt;"):
        assert words in page
    assert "Read now" not in page


def test_an_outside_collaborator_is_not_shown_candidates(cast, push):
    push({"README.md": "Run `make seed` first.\n\nRun `make old` next."})
    push({"README.md": "Run `make seed` first."})
    for words in ("1 waiting for review", "make old"):
        assert words in cast.member.read(PAGE)
        assert words not in cast.outsider.read(PAGE)


def test_it_is_for_members_and_writers(cast):
    assert cast.rival.pages.get(PAGE).status_code == 404
    assert cast.rival.pages.get(PAGE.replace("web", "docs")).status_code == 403
    cast.rival.get(f"{DOCS}/repository", expect=403)
    assert cast.reader.pages.post(f"{PAGE}read/").status_code == 403


@pytest.mark.parametrize("has_branch", [True, False])
def test_read_now_queues_a_job_whose_result_is_shown(cast, push, origin, has_branch):
    if has_branch:
        origin.push({"AGENTS.md": "- Use tabs\n"})
    assert cast.member.pages.post(f"{PAGE}read/").url == PAGE
    assert "Reading, asked" in cast.member.read(PAGE)
    assert not Memory.objects.exists()
    assert found_again(minutes=1) == []  # a worker may be fetching
    assert found_again(minutes=4) == [("read_repository", cast.web.pk)]

    jobs.read_repository.func.__wrapped__(cast.web.pk)  # as the worker would, on this connection
    page = cast.member.read(PAGE)
    assert "Reading, asked" not in page
    assert ("1 kept" if has_branch else "has no default branch") in page


def test_its_queries_do_not_grow_with_its_rows(cast, push):
    def queries_with(count):
        push({"AGENTS.md": "".join(f"- Use old rule {n}\n" for n in range(count))})
        push({"AGENTS.md": "".join(f"- Use new rule {n}\n" for n in range(count))})
        cast.member.read(PAGE)
        with CaptureQueriesContext(connection) as queries:
            cast.member.read(PAGE)
        return len(queries)

    assert queries_with(2) == queries_with(50)
