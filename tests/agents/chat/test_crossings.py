"""What happens to a conversation when two things come at once, or something dies."""

from datetime import timedelta
from uuid import uuid4

import pytest
from django.utils import timezone

from agents.chat.saving import save_session, saved_for
from agents.managed.claiming import claim_next, fail_abandoned
from agents.models import Job, Run, SavedSession
from agents.retention.erasing import erase_text
from tests.agents.chat.steps import ECHO, Talk
from tests.agents.managed.rig import fresh
from tests.cast import Api
from tests.server import eventually
from workspaces.actor import SYSTEM, Actor

LATE_CALL = (
    '{"jsonrpc": "2.0", "method": "session/update", "params": {"update": {"sessionUpdate": '
    '"tool_call", "toolCallId": "late", "status": "in_progress", "title": "Late"}}}'
)


def idle(desk, **fields):
    """A claimed chat between two turns, without a worker."""
    desk.start("chat", prompt="Hello", **fields)
    claim = claim_next(worker=uuid4())
    Run.objects.update(waiting=True)
    return claim


def kill_its_worker(run):
    Job.objects.update(lease_until=timezone.now() - timedelta(seconds=1))
    fail_abandoned(actor=SYSTEM, run=fresh(run))


def save(run):
    save_session(run, files=b"files", agent_session="its own", dollars=0, resumed=None)


def test_an_agent_that_stirs_and_dies_between_turns_is_released(rig):
    later = f"sleep 0.7; echo '{LATE_CALL}' > /proc/$PPID/fd/1; sleep 0.5; kill -9 $PPID"
    rig.script({"": [{"run": f"({later}) > /dev/null 2>&1 &"}]})
    talk = Talk(rig, session=rig.start("chat", prompt="Hello").session)

    rig.work()

    assert talk.run.status == "done"
    steps = talk.member.list(f"{talk.path}/steps", "text")
    assert "Late" in steps[-3]
    assert steps[-2:] == ["Waiting for a message", "Its sandbox was released"]


def test_the_agent_does_not_go_on_for_someone_who_was_removed(rig):
    rig.script({"": ECHO})
    talk, admin = Talk(rig), rig.cast.admin
    first = rig.start("chat", prompt="Hello there", private=True)
    talk.session, path = first.session, f"/sessions/{first.session_id}"
    talk.member.post(f"{talk.path}/stop")
    talk.member.pages.post(f"{path}/join/", {"username": "admin"})
    talk.resume(by=admin)
    talk.member.pages.post(f"{path}/leave/", {"username": "admin"})

    talk.say("Just us now")
    eventually(lambda: talk.run.user.username == "member" and talk.run.waiting)

    assert rig.history() == ["chat stopped", "chat done", "chat running"]
    unheard, last = talk.texts("message")
    assert unheard.count("Hello there") == 1
    assert unheard.endswith("from member:\n> Hello there")
    assert last.endswith("> Just us now")
    assert talk.texts("prompt") == ["Hello there", "Just us now"]
    talk.release()


@pytest.mark.parametrize("then", ["stopped", "removed"])
def test_a_late_message_resumes_nothing_after_stop_or_its_senders_removal(desk, then):
    member, run = desk.cast.member, idle(desk, private=True).run
    member.pages.post(f"/sessions/{run.session_id}/join/", {"username": "admin"})
    desk.cast.admin.post(f"/runs/{run.pk}/messages", {"text": "Still there?"})
    if then == "stopped":
        member.post(f"/runs/{run.pk}/stop")
    else:
        member.pages.post(f"/sessions/{run.session_id}/leave/", {"username": "admin"})

    kill_its_worker(run)

    assert desk.history() == ["chat done"]
    assert run.sent.get().state == "waiting_for_next_run"


def test_an_answered_permission_does_not_pass_for_the_end_of_the_turn(desk):
    run = idle(desk).run
    asked = run.permissions.create(title="rm", options=[{"name": "Yes", "kind": "allow_once"}])

    desk.cast.member.call("PUT", f"/runs/{run.pk}/permissions/{asked.pk}", {"option": 0})

    desk.cast.member.post(f"/runs/{run.pk}/end", expect=409)
    kill_its_worker(run)
    assert desk.history() == ["chat failed"]


def test_an_agent_cannot_give_itself_another_turn(desk):
    claim = idle(desk)

    Api(claim.agent_token).post(f"/runs/{claim.run.pk}/messages", {"text": "Again"}, expect=403)


def test_a_sandbox_that_may_hold_an_erased_string_is_not_saved_again(desk):
    run = idle(desk).run
    save(run)
    assert SavedSession.objects.exists()
    run.permissions.create(title="curl", options=[{"name": "Allow a leaked word", "kind": "allow"}])

    erase_text(actor=Actor(desk.cast.admin.user), workspace=desk.cast.acme, text="a leaked word")
    save(run)

    assert not SavedSession.objects.exists()
    assert run.permissions.get().options == [{"name": "Allow [erased]", "kind": "allow"}]


def test_a_non_members_files_do_not_run_with_a_members_secrets(desk):
    run = idle(desk, by=desk.cast.outsider).run
    save(run)
    desk.cast.member.post(f"/runs/{run.pk}/end")

    desk.cast.member.post(f"/sessions/{run.session_id}/resume", {})

    assert saved_for(run)
    assert saved_for(desk.last_run()) is None


def test_a_saved_session_that_keeps_failing_gives_way_to_the_transcript(desk):
    run, tried = idle(desk).run, []
    save(run)
    kill_its_worker(run)

    for _ in range(3):
        desk.cast.member.post(f"/sessions/{run.session_id}/resume", {})
        run = claim_next(worker=uuid4()).run
        tried.append(saved_for(run).agent_session)
        kill_its_worker(run)

    assert tried == ["its own", "its own", ""]
