"""Which versions of a memory reached which runs."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from agents.models import Message, Run
from agents.models.runs import RunQuerySet
from memory.models import BriefingItem, Memory


@dataclass
class Telling:
    run: Run
    given: list[int] = field(default_factory=list)
    recalled: list[int] = field(default_factory=list)
    correction: Message | None = None


def tellings(memory: Memory, runs: Sequence[Run]) -> list[Telling]:
    by_run = {run.pk: Telling(run) for run in runs}
    by_briefing = {run.briefing_id: by_run[run.pk] for run in runs}
    items = BriefingItem.objects.filter(briefing__in=by_briefing, version__memory=memory)
    for briefing, number in sorted(set(items.values_list("briefing", "version__number"))):
        by_briefing[briefing].given.append(number)
    for recall in memory.recalls.filter(run_id__in=by_run).order_by("version"):
        by_run[recall.run_id].recalled.append(recall.version)
    for message in Message.objects.filter(run__in=runs, withdrawn__memory=memory):
        by_run[message.run_id].correction = message
    return list(by_run.values())


def pull_requests_by_version(memory: Memory, runs: RunQuerySet) -> dict[int, list[Run]]:
    """For each version, one of the runs on each pull request that it reached."""
    on_pulls = runs.told(memory).exclude(pull_request=None)
    found: dict[int, dict[int | None, Run]] = {}
    for told in tellings(
        memory, list(on_pulls.select_related("pull_request", "project", "session"))
    ):
        for number in (*told.given, *told.recalled):
            found.setdefault(number, {})[told.run.pull_request_id] = told.run
    return {number: list(by_pull.values()) for number, by_pull in found.items()}
