"""What an admin can do to the sessions that they select."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from agents.admin.listing import IDS_AT_ONCE, summarise
from agents.retention.archiving import archive, restore
from agents.retention.deleting import delete_forever
from sessions.actions.retention import set_hold
from workspaces.console.audiences import actor_of
from workspaces.console.site import console
from workspaces.errors import Refusal
from workspaces.text.counts import counted

ARCHIVED = Q(archived_at__isnull=False)


@dataclass(frozen=True)
class Disposal:
    """An admin action that asks first, and then calls `action` for each session that it showed."""

    button: str
    done: str
    action: Callable[..., None]
    applies_to: Q
    consequence: str
    others_are: str  # why the rest of a selection is left out
    is_final: bool = False

    def respond(self, rows: Any, request: HttpRequest, chosen: QuerySet[Any]) -> Any:
        if (count := chosen.count()) > IDS_AT_ONCE:
            problem = f"Choose at most {IDS_AT_ONCE} sessions at once, or use a retention policy."
            return messages.error(request, problem)
        if "confirmed" in request.POST:
            return self._carry_out(request, chosen)
        ids = list(chosen.filter(self.applies_to).values_list("pk", flat=True))
        return console.render(
            request,
            "admin/disposal.html",
            title=f"{self.button}: {counted(len(ids), 'session')}",
            disposal=self,
            ids=ids,
            summary=summarise(chosen, ids),
            left_out=count - len(ids),
        )

    def _carry_out(self, request: HttpRequest, chosen: QuerySet[Any]) -> HttpResponse:
        sessions, refusals = list(chosen), Counter[str]()
        for session in sessions:
            try:
                self.action(actor=actor_of(request), session=session)
            except Refusal as refusal:
                refusals[refusal.message] += 1
        if count := len(sessions) - refusals.total():
            messages.success(request, f"{self.done}: {counted(count, 'session')}.")
        for message, count in refusals.items():
            messages.error(request, f"Unchanged: {counted(count, 'session')}. {message}")
        query = request.GET.copy()
        query.pop("p", None)  # that page may be gone now
        return redirect(f"{request.path}?{query.urlencode()}".removesuffix("?"))


DISPOSALS = {
    "hold": Disposal(
        button="Put on hold",
        done="Put on hold",
        action=partial(set_hold, on_hold=True),
        applies_to=Q(on_hold=False),
        consequence="No policy archives a session on hold, and nothing deletes it.",
        others_are="already on hold",
    ),
    "lift_hold": Disposal(
        button="Lift the hold",
        done="No longer on hold",
        action=partial(set_hold, on_hold=False),
        applies_to=Q(on_hold=True),
        consequence="The next cleanup archives or deletes whatever is past its time.",
        others_are="not on hold",
    ),
    "archive": Disposal(
        button="Archive",
        done="Archived",
        action=archive,
        applies_to=~ARCHIVED,
        consequence="An archived session moves to History, and takes no run until it is restored.",
        others_are="already archived",
    ),
    "restore": Disposal(
        button="Restore",
        done="Restored",
        action=restore,
        applies_to=ARCHIVED,
        consequence="A restored session returns to the active lists, and its idle days start anew.",
        others_are="not archived",
    ),
    "delete_forever": Disposal(
        button="Delete forever",
        done="Deleted forever",
        action=delete_forever,
        applies_to=ARCHIVED & Q(on_hold=False),
        consequence="Transcripts, runs, messages and briefings go, and this cannot be undone. "
        "Cost totals, kept memories and the journal stay.",
        others_are="not archived, or on hold",
        is_final=True,
    ),
}
