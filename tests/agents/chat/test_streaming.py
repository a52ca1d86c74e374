import pytest

from agents.chat import api
from tests.agents.chat.steps import Talk
from tests.cast import MADE_UP_KEY
from workspaces.text.masks import settled_part

SECRET = "correct horse battery"


def test_a_reply_is_shown_as_it_grows_and_stored_once(rig, monkeypatch):
    drafts = []
    monkeypatch.setattr(api, "show_draft", lambda key, text, **_: drafts.append((key, text)))
    rig.variable("KEY", SECRET, is_secret=True)
    chunks = ["It is ", "correct ho", "rse battery", ", I think."]
    rig.script({"": [{"think": "Hm"}, {"say": chunks, "pause": 0.4}]})
    talk = Talk(rig)

    whole = talk.open()

    assert whole == "It is [masked: stored secret], I think."
    entry = talk.session.entries.get(kind="message")
    assert {key for key, _ in drafts} == {entry.key}
    assert len({text for _, text in drafts}) > 1
    assert all(whole.startswith(text) for _, text in drafts)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("An implementation", "An implementation"),
        ("部署前先运行数据库迁移", "部署前先运行数据库迁移"),
        ("Use correct hor", "Use "),
        ("Use correct horns ", "Use correct horns "),
        (f"Use {MADE_UP_KEY[:12]}", "Use "),
        ("See src/cart.py ", "See src/cart.py "),
    ],
)
def test_an_end_that_may_become_a_secret_is_held_back(text, shown):
    assert settled_part([SECRET])(text) == shown


def test_only_a_runs_reporter_shows_a_draft(cast):
    run, draft = cast.member.start(kind="chat"), {"key": "k", "text": "Half"}

    run.api.post(f"{run.path}/draft", draft, expect=204)
    cast.admin.post(f"{run.path}/draft", draft, expect=403)

    assert cast.member.list(f"{run.session_path}/entries") == []
