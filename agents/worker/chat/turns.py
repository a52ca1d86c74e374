"""A chat run: one agent, which takes turn after turn until its sandbox is released."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from django.conf import settings

from agents.chat.history import history_before
from agents.chat.places import is_in_the_way
from agents.chat.saving import save_session, saved_for
from agents.managed.outcomes import note_models
from agents.models import Message, Run, SavedSession
from agents.sandbox import Sandbox
from agents.worker import prompts
from agents.worker.branches import cloned_to_read
from agents.worker.chat.asking import PersonAsker
from agents.worker.chat.drafts import streaming
from agents.worker.chat.packing import Unpacked, pack, unpack
from agents.worker.dialogue import Dialogue, dialogue
from agents.worker.endings import ShutDown
from agents.worker.work import Work
from memory.briefings.text import briefing_text
from sessions.models import Session
from workspaces.actor import Actor
from workspaces.encryption import Unreadable

MAIL_SECONDS = 0.15
LOOKS_PER_SECOND = 6
BRIEFING_BYTES = 1_000_000  # no limit but the briefing's own


def chat(work: Work) -> str:
    from agents.acp.conversation import Earlier  # the library is slow to import

    run = work.run
    with cloned_to_read(work, pull=run.pull_request or run.job.reads) as (sandbox, checkout):
        saved, unpacked = _restore(work, sandbox, is_clone=checkout is not None)
        earlier = Earlier(saved.agent_session, saved.dollars) if saved else None
        with (
            dialogue(work, sandbox, asker=PersonAsker(work), earlier=earlier) as talk,
            streaming(work, talk.conversation),
        ):
            resumed = saved if talk.greeting.is_resumed else None
            history = history_before(run, after=resumed.seq if resumed else 0)
            lost_changes = unpacked == Unpacked.BUT_THE_CHANGES
            opening = prompts.chat(run, checkout, history=history, lost_changes=lost_changes)
            if resumed or history:
                source = "the agent's saved session" if resumed else "the transcript"
                work.event(f"Resumed from {source}")
            if lost_changes:
                work.event("The agent's changes to the files no longer apply, and are gone")
            since = checkout.head if checkout else ""
            Turns(work, talk, sandbox=sandbox, since=since, resumed=resumed).take(opening)
    return ""


def _restore(
    work: Work, sandbox: Sandbox, *, is_clone: bool
) -> tuple[SavedSession | None, Unpacked]:
    """With the saved session, if the agent may be asked to resume it."""
    if saved := saved_for(work.run):
        leave_out = ["repo"] * is_clone + ["home"] * (not saved.agent_session)
        with suppress(Unreadable):
            packed = saved.files.reveal_bytes()
            unpacked = unpack(sandbox, packed, leave_out=leave_out, check=work.watch.check)
            return saved if saved.agent_session and unpacked != Unpacked.NOTHING else None, unpacked
    return None, Unpacked.NOTHING


@dataclass
class Turns:
    work: Work
    talk: Dialogue
    sandbox: Sandbox
    since: str  # the commit that the clone began on
    resumed: SavedSession | None
    _model = ""
    _is_too_large = False

    def take(self, opening: str) -> None:
        run = self.work.run
        self._introduce()
        mail = self.talk.mail() if run.prompt else self._next_mail(after_turn=False)
        if run.prompt or mail:
            self._begin_turn()
            if run.prompt:
                briefing = briefing_text(Actor(run.user), run.briefing)
            else:
                briefing = self._briefing(mail, whole=True)
            self.talk.first_turn(briefing, opening, mail=mail)
            while mail := self._next_mail(after_turn=True):
                self._begin_turn()
                parts = [self._briefing(mail, whole=False), *map(prompts.message, mail)]
                self.talk.turn("\n\n".join(filter(None, parts)), mail=mail)
        self.work.step("Its sandbox was released")

    def _introduce(self) -> None:
        run, greeting = self.work.run, self.talk.greeting
        self._model = greeting.model
        note_models(run, current=greeting.model, offered=greeting.models)
        told = {
            "machine": "Watchkeep's sandbox"
            if settings.SANDBOX
            else "Watchkeep, without a sandbox",
            "harness_version": f"{greeting.name} {greeting.version}".strip(),
            "mcp_servers": ["watchkeep"] if greeting.has_tools else [],
        }
        self.work.reporter.state(diagnostics=told)

    def _begin_turn(self) -> None:
        """The time cap is for each turn."""
        self.work.watch.extend(seconds=settings.LIMITS.run_minutes * 60)
        self.work.reporter.state(waiting=False)
        wanted = Run.objects.filter(pk=self.work.run.pk).values_list("model", flat=True).first()
        if wanted and wanted != self._model and wanted in self.talk.greeting.models:
            self.talk.result_of(self.talk.conversation.choose_model(wanted))
            self._model = wanted

    def _briefing(self, mail: Sequence[Message], *, whole: bool) -> str:
        """The server chooses it, as the model that recalls by meaning is loaded there."""
        said = "\n".join(message.text for message in mail if not message.is_correction)
        brief = {"most_bytes": BRIEFING_BYTES, "whole": whole, "turn": True}
        return self.talk.result_of(self.work.reporter.ask(prompt=said, brief=brief))

    def _next_mail(self, *, after_turn: bool) -> list[Message]:
        """Empty when the sandbox should be released. Mail that is left then resumes the chat."""
        idle_seconds = settings.LIMITS.chat_idle_seconds
        self.work.watch.extend(seconds=idle_seconds + settings.LIMITS.run_minutes * 60)
        with suppress(ShutDown):
            if after_turn:
                self._save()
            if mail := self._turn_mail():
                # A run that has had no turn takes one, or resuming could go round for ever.
                return mail if not after_turn or self._can_go_on() else []
            self._say_it_waits()
            for look in range(1, int(idle_seconds / MAIL_SECONDS) + 1):
                time.sleep(MAIL_SECONDS)
                if self.talk.pass_on_news():  # of what the agent left running
                    self._say_it_waits()
                self.work.watch.check()
                if mail := self._turn_mail():
                    return mail if self._can_go_on() else []
                if self.talk.conversation.has_ended:
                    break
                if look % LOOKS_PER_SECOND == 0 and self._is_in_the_way():
                    break
        return []

    def _is_in_the_way(self) -> bool:
        return self.work.watch.poll(lambda: is_in_the_way(self.work.run))

    def _say_it_waits(self) -> None:
        self.work.reporter.state(steps=["Waiting for a message"], waiting=True)

    def _can_go_on(self) -> bool:
        """Not for a person who has been removed from the conversation."""
        run = self.work.run
        shown = Session.objects.visible_to(Actor(run.user)).filter(pk=run.session_id)
        return not self.talk.conversation.has_ended and shown.exists()

    def _turn_mail(self) -> list[Message]:
        """A correction alone is worth no turn, and goes with the next message."""
        mail = self.talk.mail()
        return mail if any(not message.is_correction for message in mail) else []

    def _save(self) -> None:
        self.talk.result_of(self.work.reporter.ask())  # the turn's entries are then stored
        files = pack(self.sandbox, since=self.since, check=self.work.watch.check)
        if files:
            save_session(
                self.work.run,
                files=files,
                agent_session=self.talk.greeting.session,
                dollars=self.talk.conversation.dollars,
                resumed=self.resumed,
            )
        elif not self._is_too_large:
            self.work.event("The sandbox holds too much to save, so its latest files will be lost")
        self._is_too_large = not files
