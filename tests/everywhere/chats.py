"""The world's conversation, between two turns, and a request for permission from every run."""

from django.utils import timezone

from agents.models import Job, Run
from tests.everywhere.routes.chat import CHAT, OTHER_MODEL

OPTIONS = [{"name": "Allow", "kind": "allow_once"}]


def add_what_came_of_runs(world):
    # Only a chat asks, but so an answer can be tried on every sort of run.
    for thing in world.things["run"]:
        asked = Run.objects.get(pk=thing.ids["run"]).permissions.create(
            title=world.guard(f"permission of {thing.name}", thing),
            options=OPTIONS,
            settled_at=timezone.now() if thing.name == CHAT else None,
        )
        thing.ids["permission"] = asked.pk
    chat = world.runs[CHAT]
    mail = [message["id"] for message in chat.report()["messages"]]
    chat.report(waiting=True, delivered=mail)  # between turns, so it can be ended
    Job.objects.filter(run=chat["id"]).update(offered_models=[world.models[CHAT], OTHER_MODEL])
