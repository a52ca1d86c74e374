"""The client's side of ACP, for one session with one agent.

What the agent sends is read field by field, not through the library's schema: agents run ahead of
it and behind it, and one odd field must not cost a whole update, or put its text into a log.
"""

import asyncio
import json
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib.metadata import version
from typing import Any

import acp
from acp import schema
from acp.connection import Connection
from pydantic import BaseModel

from agents.acp import offers
from agents.acp.errors import AgentError, Closed, NeedsKey, Refused, UnknownModel
from agents.acp.news import Recorder
from agents.acp.permissions import Asking, Option, Permit
from agents.acp.pipes import SHOWN_CHARS, Pipes
from sessions.transcripts.cleaning import clean_label, drop_unstorable
from sessions.transcripts.fields import JsonObject, object_at, objects_at, text_at

AUTHENTICATION_REQUIRED = -32000
NAME_CHARS = 200
LISTED_MODELS = 40
MOST_OPTIONS = 10
REPLAY_PAUSE_SECONDS, REPLAY_PAUSES = 0.2, 50


@dataclass(frozen=True, slots=True)
class Greeting:
    name: str
    version: str
    model: str
    models: tuple[str, ...]
    steers: bool
    has_tools: bool  # whether it was given Watchkeep's
    session: str = ""  # its id, if it can be opened again
    is_resumed: bool = False


@dataclass(frozen=True, slots=True)
class Earlier:
    """A session that the agent has saved."""

    session: str
    dollars: float  # its running total then


@dataclass(frozen=True, slots=True)
class Turn:
    stop_reason: str  # end_turn, max_tokens, max_turn_requests, refusal or cancelled
    reply: str


class Client:
    def __init__(self, pipes: Pipes, *, recorder: Recorder, permit: Permit) -> None:
        self._pipes, self._recorder, self._permit = pipes, recorder, permit
        self._connection = Connection(self._handle, pipes)
        self._turn = asyncio.Lock()
        self._session_id = ""
        self._models = offers.ModelChoice()
        self._steers = self._is_replaying = self._has_replayed = False

    async def open(
        self, *, cwd: str, mcp: offers.McpServer | None, model: str, earlier: Earlier | None
    ) -> Greeting:
        hello = await self._initialize()
        info = object_at(hello, "agentInfo")
        self._recorder.cwd, self._recorder.agent = cwd, text_at(info, "name")
        self._steers = object_at(hello, "_meta", "steering").get("supported") is True
        servers = offers.mcp_servers(hello, mcp=mcp)
        place = _written(schema.NewSessionRequest(cwd=cwd, mcp_servers=[*servers]))
        resumed = await self._resume(hello, place, earlier) if earlier else None
        session = resumed or await self._ask_signed_in(hello, "session/new", place)
        self._session_id = text_at(session, "sessionId")
        if not self._session_id:
            raise AgentError("The agent opened no session: its answer has no sessionId.")
        self._models = offers.model_choice(session)
        await self.choose_model(model)
        return Greeting(
            name=self._label(text_at(info, "title", "name")),
            version=self._label(text_at(info, "version")),
            model=self._label(self._recorder.model),
            models=tuple(map(self._label, self._models.names)),
            steers=self._steers,
            has_tools=bool(servers),
            session=drop_unstorable(self._session_id) if offers.resume_method(hello) else "",
            is_resumed=resumed is not None,
        )

    async def choose_model(self, model: str) -> None:
        self._recorder.model = await self._choose(model, choice=self._models)
        self._models = replace(self._models, current=self._recorder.model)

    async def prompt(self, text: str) -> Turn:
        async with self._turn:  # a second prompt in mid-turn would cancel Gemini CLI's first
            if not self._session_id:
                raise AgentError("The agent has no open session.")
            self._recorder.begin_turn()
            try:
                response = await self._ask("session/prompt", self._saying(text))
            finally:
                self._recorder.flush()
            reply = self._recorder.end_turn(response)
            return Turn(self._label(text_at(response, "stopReason")) or "end_turn", reply)

    async def steer(self, text: str) -> bool:
        if not (self._steers and self._turn.locked()):
            return False
        # Without this, an agent whose turn has just ended starts another that nobody follows.
        if_idle = {"_meta": {"steering": {"idleBehavior": "promptRequired"}}}
        try:
            response = await self._ask("_session/steering", self._saying(text) | if_idle)
        except AgentError:
            return False
        if response.get("outcome") == "startedNewTurn":
            await self._send_cancel()
        return response.get("outcome") == "injected"

    async def close(self) -> None:
        await self._connection.close()

    async def _initialize(self) -> JsonObject:
        request = schema.InitializeRequest(
            protocol_version=acp.PROTOCOL_VERSION,
            client_capabilities=schema.ClientCapabilities(),  # so the agent uses its own tools
            client_info=schema.Implementation(name="watchkeep", version=version("watchkeep")),
        )
        hello = await self._ask("initialize", _written(request))
        if (theirs := hello.get("protocolVersion")) != acp.PROTOCOL_VERSION:
            raise AgentError(
                f"The agent speaks version {self._label(str(theirs))} of ACP, and Watchkeep speaks "
                f"version {acp.PROTOCOL_VERSION}. Install a release of the agent that speaks it."
            )
        return hello

    async def _resume(
        self, hello: JsonObject, place: JsonObject, earlier: Earlier
    ) -> JsonObject | None:
        """None when the agent cannot."""
        if not (method := offers.resume_method(hello)):
            return None
        session, self._is_replaying = {"sessionId": earlier.session}, True
        try:
            response = await self._ask_signed_in(hello, method, place | session)
            for _ in range(REPLAY_PAUSES):  # some agents answer before their replay has ended
                self._has_replayed = False
                await asyncio.sleep(REPLAY_PAUSE_SECONDS)
                if not self._has_replayed:
                    break
        except Refused:
            return None
        finally:
            self._is_replaying = False
        self._recorder.meter.resume(dollars=earlier.dollars)
        return response | session

    async def _ask_signed_in(
        self, hello: JsonObject, method: str, params: JsonObject
    ) -> JsonObject:
        try:
            return await self._ask(method, params)
        except NeedsKey:
            if not (key_method := offers.key_method(hello)):
                raise
        try:
            await self._ask("authenticate", {"methodId": key_method})
        except Refused as refusal:
            raise NeedsKey(refusal.reason) from None
        return await self._ask(method, params)

    async def _choose(self, model: str, *, choice: offers.ModelChoice) -> str:
        if not (model and choice.names):
            return model or choice.current
        if not (chosen := choice.find(model)):
            listed = [*map(self._label, choice.names)]
            if (more := len(listed) - LISTED_MODELS) > 0:
                listed[LISTED_MODELS:] = [f"and {more:,} more"]
            raise UnknownModel(
                f"The agent does not offer the model “{self._label(model)}”. "
                f"It offers: {', '.join(listed)}."
            )
        if chosen != choice.current:
            session = {"sessionId": self._session_id}
            if choice.option:
                setting = {"configId": choice.option, "value": chosen}
                await self._ask("session/set_config_option", session | setting)
            else:
                await self._ask("session/set_model", session | {"modelId": chosen})
        return chosen

    async def _ask(self, method: str, params: JsonObject) -> JsonObject:
        try:
            response = await self._connection.send_request(method, params)
        except ConnectionError:
            problem = self._pipes.problem
            raise (AgentError(problem) if problem else Closed()) from None
        except acp.RequestError as error:
            reason = self._reason(error)
            if error.code == AUTHENTICATION_REQUIRED:
                raise NeedsKey(reason) from None
            raise Refused(method, reason) from None
        return response if isinstance(response, dict) else {}

    async def _send_cancel(self) -> None:
        with suppress(ConnectionError):
            params = {"sessionId": self._session_id}
            await self._connection.send_notification("session/cancel", params)

    async def _handle(self, method: str, params: Any, is_notification: bool) -> JsonObject | None:
        params = params if isinstance(params, dict) else {}
        if method == "session/update" and self._is_replaying:
            self._has_replayed = True
        elif method == "session/update":
            self._recorder.update(object_at(params, "update"))
        elif method == "session/request_permission":
            return {"outcome": await self._outcome_of(self._asking(params))}
        elif not is_notification:
            raise acp.RequestError.method_not_found(method)
        return None

    async def _outcome_of(self, asking: Asking) -> JsonObject:
        """No choice is a refusal. "cancelled" would tell the agent that its whole turn was."""
        option = await self._permit(asking) or asking.option("reject_once")
        return (
            {"outcome": "selected", "optionId": option.id} if option else {"outcome": "cancelled"}
        )

    def _asking(self, params: JsonObject) -> Asking:
        options = tuple(
            Option(
                id=text_at(each, "optionId"),
                name=self._label(text_at(each, "name")),
                kind=self._label(text_at(each, "kind")),
            )
            for each in objects_at(params, "options")[:MOST_OPTIONS]
        )
        if not (call := object_at(params, "toolCall")):
            return Asking(options=options)
        entry = self._recorder.asked_about(call)
        title = self._label(text_at(call, "title")) or entry.tool or ""
        return Asking(options=options, title=title, tool=entry.tool or "", entry_key=entry.key)

    def _saying(self, text: str) -> JsonObject:
        text = drop_unstorable(text)
        if text.lstrip().startswith(("/", "$")):  # or an agent takes it for a command, as /logout
            text = f"Message:\n{text}"
        return {"sessionId": self._session_id, "prompt": [{"type": "text", "text": text}]}

    def _reason(self, error: acp.RequestError) -> str:
        data = self._recorder.cleaned(error.data)
        detail = text_at(data, "message", "details") if isinstance(data, dict) else data
        if data and not (detail and isinstance(detail, str)):
            detail = json.dumps(data, ensure_ascii=False)
        said = self._recorder.clean(str(error))
        return clean_label(f"{said}: {detail}" if detail else said, limit=SHOWN_CHARS)

    def _label(self, text: str) -> str:
        return clean_label(self._recorder.clean(text), limit=NAME_CHARS)


def _written(model: BaseModel) -> JsonObject:
    return model.model_dump(mode="json", by_alias=True, exclude_none=True, exclude_unset=True)
