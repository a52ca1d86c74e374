"""A run's turns with its agent, and the messages that reach it during and between them."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar
from uuid import UUID

from agents.acp.permissions import grant_once
from agents.actions.messages import queued_for
from agents.managed.outcomes import note_job
from agents.managed.questions import for_a_person
from agents.models import Message
from agents.sandbox import Sandbox
from agents.worker import prompts
from agents.worker.chat.asking import PersonAsker
from agents.worker.endings import Failed
from agents.worker.launching import mcp_server, talking
from agents.worker.work import Work
from memory.briefings.text import briefing_text
from workspaces.actor import Actor

if TYPE_CHECKING:
    from agents.acp.conversation import Conversation, Earlier, Greeting

Result = TypeVar("Result")

A_PERSON = "a person"
TICK_SECONDS = 0.1
MAIL_SECONDS = 0.4
GREETING_SECONDS = 120
CUT_SHORT = {
    "refusal": "The model refused to go on.",
    "max_tokens": "The model ran out of tokens.",
    "max_turn_requests": "The agent reached its own limit of requests.",
}


@contextmanager
def dialogue(
    work: Work,
    sandbox: Sandbox,
    *,
    after_turn: Callable[[str], None] = lambda reply: None,
    asker: PersonAsker | None = None,
    earlier: "Earlier | None" = None,
) -> Iterator["Dialogue"]:
    """Without an `asker`, the agent is allowed whatever it asks for."""
    run = work.run
    if run.agent is None or not run.agent.is_startable:
        raise Failed("Its agent has been deleted, or no longer has a harness.")
    work.step(f"Starting {run.agent}")
    with talking(
        sandbox,
        run.agent,
        model=run.model,
        prefix=run.pk.hex,
        mask=work.mask,
        permit=asker.permit if asker else grant_once,
    ) as agent:
        talk = Dialogue(work, agent.conversation, after_turn=after_turn, asker=asker)
        try:
            with work.watch.guarding(agent.process):
                talk.open(cwd=sandbox.inner_repo, earlier=earlier)
                yield talk
        finally:
            agent.process.end()
            agent.conversation.close()
            talk.pass_on_news()


class Dialogue:
    greeting: "Greeting"  # once it is open

    def __init__(
        self,
        work: Work,
        conversation: "Conversation",
        *,
        after_turn: Callable[[str], None],
        asker: PersonAsker | None,
    ) -> None:
        self.conversation = conversation
        self._work, self._after_turn, self._asker = work, after_turn, asker
        self._offered: set[UUID] = set()  # once in mid-turn is enough
        self._sent: set[UUID] = set()
        self._unconfirmed: list[Message] = []

    @property
    def has_tools(self) -> bool:
        return self.greeting.has_tools

    def open(self, *, cwd: str, earlier: "Earlier | None") -> None:
        work = self._work
        opening = self.conversation.open(
            cwd=cwd, mcp=mcp_server(work.agent_token), model=work.run.model, earlier=earlier
        )
        self.greeting = self.result_of(opening)
        note_job(work.run, steers=self.greeting.steers)

    def result_of(self, future: Future[Result]) -> Result:
        """Of what should not take long."""
        deadline = time.monotonic() + GREETING_SECONDS
        while not self._is_done(future):
            if time.monotonic() > deadline:
                raise Failed(f"The agent did not answer within {GREETING_SECONDS} seconds.")
        return future.result()

    def begin(self, assignment: str) -> str:
        """The first prompt, and then whatever people and fellow agents add. The last reply."""
        run = self._work.run
        self._work.enter("prompt", run.prompt)
        briefing = briefing_text(Actor(run.user), run.briefing)
        return self._hear_out(self.first_turn(briefing, assignment, mail=self.mail()))

    def first_turn(self, briefing: str, assignment: str, *, mail: Sequence[Message]) -> str:
        work, run = self._work, self._work.run
        for message in mail:
            message.may_quote = False  # this agent was never told the words that are withdrawn
        instructions = prompts.instructions(run)
        assignment = work.mask("\n\n".join([assignment, *map(prompts.message, mail)]))
        note_job(run, instructions=instructions, assignment=assignment)
        return self.turn("\n\n".join(filter(None, [briefing, instructions, assignment])), mail=mail)

    def ask(self, text: str, *, step: str) -> str:
        """One more turn, of Watchkeep's own."""
        self._work.step(step)
        self._work.enter("event", f"{step}: {text}")
        return self._hear_out(self.turn(text))

    def pass_on_news(self) -> bool:
        news = self.conversation.news()
        if news or news.is_speaking:
            self._confirm()  # it is working on the prompt that carried them
        if news.context:
            self._work.reporter.state(diagnostics=news.context)
        if news:
            self._work.reporter.add(entries=news.entries, steps=news.steps, usage=news.usage)
        return bool(news)

    def _hear_out(self, reply: str) -> str:
        """Further turns, until no message waits and nobody owes it an answer."""
        announced = ""
        while True:
            awaited = self._work.watch.poll(self._awaited)  # first: the answer would be mail
            if mail := self.mail():
                text = "\n\n".join(map(prompts.message, mail))
                self._work.reporter.state(waiting=False)
                reply, announced = self.turn(text, mail=mail) or reply, ""
            elif not awaited:
                return reply
            else:
                if awaited != announced:
                    step = f"Waiting for {awaited}'s answer"
                    self._work.reporter.state(steps=[step], waiting=awaited == A_PERSON)
                announced = awaited
                time.sleep(MAIL_SECONDS)
                self._work.watch.check()

    def _awaited(self) -> str:
        """In the order in which a question passes from one to the other."""
        run = self._work.run
        asked = run.requests.filter(is_handoff=False, answer="", run__ended_at=None)
        fellow = "a fellow agent" if asked.exists() else ""
        return A_PERSON if for_a_person(run).exists() else fellow

    def turn(self, text: str, *, mail: Sequence[Message] = ()) -> str:
        self._work.watch.check_now()
        self._work.step("Thinking")
        self._carry(mail)
        turn, looked = self.conversation.prompt(text), time.monotonic()
        while not self._is_done(turn):
            if self.greeting.steers and time.monotonic() - looked > MAIL_SECONDS:
                self._steer(during=turn)
                looked = time.monotonic()
        if self._asker:
            self._asker.drop_all()
        result = turn.result()
        self._confirm()
        self._after_turn(result.reply)
        if result.stop_reason != "end_turn":
            raise Failed(CUT_SHORT.get(result.stop_reason, "The agent broke off its turn."))
        return result.reply

    def _steer(self, *, during: Future[Result]) -> None:
        for message in self.mail():
            if message.pk in self._offered or during.done():
                return  # the rest keep their order, and wait for the turn's end
            self._offered.add(message.pk)
            steering = self.conversation.steer(prompts.message(message))
            while not self._is_done(steering):
                pass
            if not steering.result():
                return
            self._carry([message])
            self._confirm()

    def _is_done(self, future: Future[Result]) -> bool:
        is_done = bool(wait([future], timeout=TICK_SECONDS).done)
        asked = self._asker.collect() if self._asker else []
        self.pass_on_news()  # in between, so that a request follows the call that it is about
        self._work.watch.check()  # before the result, as a Stop also kills the agent
        if self._asker:
            self._asker.serve(asked)
        return is_done

    def mail(self) -> list[Message]:
        queued = self._work.watch.poll(lambda: list(queued_for(self._work.run)))
        return [message for message in queued if message.pk not in self._sent]

    def _carry(self, mail: Sequence[Message]) -> None:
        self._sent.update(message.pk for message in mail)
        self._unconfirmed.extend(mail)

    def _confirm(self) -> None:
        for message in self._unconfirmed:
            if not (message.is_correction or message.run.is_managed_chat):  # which is entered
                self._work.enter("prompt", f"{prompts.sender(message)}: {message.text}")
            self._work.reporter.add(delivered=[str(message.pk)])
        self._unconfirmed = []
