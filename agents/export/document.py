"""A session as Watchkeep's own JSON, which `watchkeep import` reads back. One item on each line."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from rest_framework.utils.encoders import JSONEncoder

from agents.api.serializers import MessageSerializer, RunSerializer, StepSerializer
from agents.export.paging import BrokenOff, by_ids, in_pages, require_still_there
from agents.models import Message, Run, Step
from billing.models import Pricing, Usage
from sessions.api.serializers import EntrySerializer, SessionSerializer
from sessions.costs import add_usage
from sessions.models import Session
from sessions.transcripts.exports import FORMAT, VERSION
from workspaces.actor import Actor
from workspaces.credentials import digest

USAGE_FIELDS = ("model", "input", "cache_write", "cache_write_1h", "cache_read", "output", "at")

Item = dict[str, Any]


def as_json(actor: Actor, session: Session) -> Iterator[str]:
    add_usage(actor, [session], by="session_id")
    seats = session.participants.select_related("user").order_by("pk")
    head = {
        "format": FORMAT,
        "version": VERSION,
        "session": SessionSerializer(session).data,
        "participants": [{"user": str(seat.user), "joined_at": seat.joined_at} for seat in seats],
    }
    yield _json(head).removesuffix("}")
    try:
        for name, pages in _lists(actor, session).items():
            yield f',\n"{name}": ['
            yield from _lines(pages, actor=actor, session=session)
            yield "\n]"
    except BrokenOff as error:
        yield f"\n{error.notice}\n"  # and no closing bracket, so that no parser takes it as whole
    else:
        yield "}\n"


def _lists(actor: Actor, session: Session) -> dict[str, Iterator[list[Item]]]:
    lists = {
        "runs": _runs(actor, session),
        "steps": _steps(session),
        "messages": _messages(session),
        "entries": _entries(actor, session),
    }
    return lists if session.usage is None else lists | {"usage": _usage(session)}


def _lines(pages: Iterable[list[Item]], *, actor: Actor, session: Session) -> Iterator[str]:
    comma = ""
    for page in pages:
        require_still_there(actor, session)
        for item in page:
            yield f"{comma}\n{_json(item)}"
            comma = ","
    require_still_there(actor, session)  # or a deletion would look like the end of the list


def _runs(actor: Actor, session: Session) -> Iterator[list[Item]]:
    for page in by_ids(Run.objects.filter(session=session).for_display().order_by("started_at")):
        add_usage(actor, page, by="run_id")
        yield list(RunSerializer(page, many=True).data)


def _steps(session: Session) -> Iterator[list[Item]]:
    show = StepSerializer().to_representation
    for page in in_pages(Step.objects.filter(run__session=session)):
        yield [{"run": step.run_id} | show(step) for step in page]


def _messages(session: Session) -> Iterator[list[Item]]:
    show = MessageSerializer().to_representation
    for page in by_ids(Message.objects.filter(session=session).select_related("sender")):
        yield [{"run": message.run_id} | show(message) for message in page]


def _entries(actor: Actor, session: Session) -> Iterator[list[Item]]:
    show = EntrySerializer().to_representation
    entries = session.entries_for(actor).filter(seq__lte=session.entry_count)
    for page in in_pages(entries.prefetch_related("user"), by="seq"):
        yield [show(entry) for entry in page]


def _usage(session: Session) -> Iterator[list[Item]]:
    for page in in_pages(Usage.objects.filter(session_id=session.pk)):
        yield [_usage_item(row) for row in page]


def _usage_item(row: Usage) -> Item:
    # A run's keys are unique only within it, and an import has no runs.
    key = f"{row.run_id}:{digest(row.key)}" if row.run_id else row.key
    item = {"key": key, "request_id": row.request_id, "run": row.run_id, "pricing": row.pricing}
    item |= {name: getattr(row, name) for name in USAGE_FIELDS}
    # An estimate has another name, so that an import does not take it for a reported cost.
    cost = "cost_usd" if row.pricing == Pricing.REPORTED else "estimate_usd"
    return item if row.cost_usd is None else item | {cost: float(row.cost_usd)}


def _json(value: Any) -> str:
    return json.dumps(value, cls=JSONEncoder, ensure_ascii=False)
