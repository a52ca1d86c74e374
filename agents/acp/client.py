"""The client's side of ACP, for one session with one agent.

What the agent sends is read field by field, not through the library's schema: agents run ahead of
it and behind it, and one odd field must not cost a whole update, or put its text into a log.
"""

import asyncio
import json
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import acp
from acp import schema
from acp.connection import Connection
from pydantic import BaseModel

from agents.acp import offers
from agents.acp.errors import AgentError, Closed, NeedsKey, Refused, UnknownModel
from agents.acp.news import Recorder
from agents.acp.permissions import Permit
from agents.acp.pipes import SHOWN_CHARS, Pipes
from sessions.transcripts.cleaning import clean_label, drop_unstorable
from sessions.transcripts.fields import JsonObject, object_at, text_at

AUTHENTICATION_REQUIRED = -32000
NAME_CHARS = 200
LISTED_MODELS = 40


@dataclass(frozen=True, slots=True)
class Greeting:
    name: str
    version: str
    model: str
    models: tuple[str, ...]
    steers: bool
    has_tools: bool  # whether it was given Watchkeep's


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
        self._steers = self._is_cancelled = False

    async def open(self, *, cwd: str, mcp: offers.McpServer | None, model: str) -> Greeting:
        hello = await self._initialize()
        info = object_at(hello, "agentInfo")
        self._recorder.cwd, self._recorder.agent = cwd, text_at(info, "name")
        self._steers = object_at(hello, "_meta", "steering").get("supported") is True
        servers = offers.mcp_servers(hello, mcp=mcp)
        session = await self._new_session(
            schema.NewSessionRequest(cwd=cwd, mcp_servers=[*servers]),
            key_method=offers.key_method(hello),
        )
        self._session_id = text_at(session, "sessionId")
        if not self._session_id:
            raise AgentError("The agent opened no session: its answer has no sessionId.")
        choice = offers.model_choice(session)
        self._recorder.model = await self._choose(model, choice=choice)
        return Greeting(
            name=self._label(text_at(info, "title", "name")),
            version=self._label(text_at(info, "version")),
            model=self._label(self._recorder.model),
            models=tuple(map(self._label, choice.names)),
            steers=self._steers,
            has_tools=bool(servers),
        )

    async def prompt(self, text: str) -> Turn:
        async with self._turn:  # a second prompt in mid-turn would cancel Gemini CLI's first
            if not self._session_id:
                raise AgentError("The agent has no open session.")
            self._is_cancelled = False
            self._recorder.begin_turn()
            try:
                response = await self._ask("session/prompt", self._saying(text))
            finally:
                self._recorder.flush()
            reply = self._recorder.end_turn(response)
            return Turn(self._label(text_at(response, "stopReason")) or "end_turn", reply)

    async def steer(self, text: str) -> bool:
        if not (self._steers and self._turn.locked()) or self._is_cancelled:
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

    async def cancel(self) -> None:
        if self._turn.locked():
            self._is_cancelled = True
            await self._send_cancel()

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

    async def _new_session(self, request: BaseModel, *, key_method: str | None) -> JsonObject:
        try:
            return await self._ask("session/new", _written(request))
        except NeedsKey:
            if not key_method:
                raise
        try:
            await self._ask("authenticate", {"methodId": key_method})
        except Refused as refusal:
            raise NeedsKey(refusal.reason) from None
        return await self._ask("session/new", _written(request))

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
        if method == "session/update":
            self._recorder.update(object_at(params, "update"))
        elif method == "session/request_permission":
            if call := object_at(params, "toolCall"):
                self._recorder.asked_about(call)
            option = None if self._is_cancelled else await self._permit(params)
            chosen = {"outcome": "selected", "optionId": option}
            return {"outcome": {"outcome": "cancelled"} if option is None else chosen}
        elif not is_notification:
            raise acp.RequestError.method_not_found(method)
        return None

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
