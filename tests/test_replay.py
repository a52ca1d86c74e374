from datetime import timedelta

import time_machine
from django.utils import timezone

from tests.cast import WEB, make_cast
from tests.everywhere.database import all_rows, undone
from tests.replay import Replay
from workspaces.models import User


def test_a_replay_leaves_the_rows_that_the_real_set_up_left(db):
    replay = Replay(make_cast)
    with time_machine.travel(timezone.now(), tick=False):
        with undone():
            first, made = replay(), all_rows()
        first.web.slug = "changed"
        second = replay()

    assert all_rows() == made
    assert second.web.slug == "web"
    assert second.member.list(f"{WEB}/runs") == []


def test_replayed_rows_are_as_new_as_real_ones(db):
    replay, tomorrow = Replay(make_cast), timezone.now() + timedelta(days=1)
    with undone():
        replay()
    with time_machine.travel(tomorrow):
        replay()

    assert tomorrow - User.objects.earliest("date_joined").date_joined < timedelta(hours=1)


def test_beside_other_rows_the_real_set_up_runs(db):
    replay = Replay(make_cast)
    with undone():
        replay()
    User.objects.create_user("early")

    assert replay().admin.user == User.objects.get(username="admin")
