"""Reads what an agent offers when it is greeted: ways to sign in, to reach tools, and models."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from acp import schema

from agents.acp import relay
from sessions.transcripts.fields import JsonObject, object_at, objects_at, text_at

SERVER_NAME = "watchkeep"


@dataclass(frozen=True, slots=True)
class McpServer:
    """Watchkeep's tools. `relay` is a command that runs relay.py, for agents without HTTP."""

    url: str
    token: str = field(repr=False)
    relay: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class ModelChoice:
    current: str = ""
    names: dict[str, str] = field(default_factory=dict)  # by id
    option: str = ""  # the config option that sets it; without one, `session/set_model` does

    def find(self, model: str) -> str | None:
        """The id of a model that is given by id, by name, or without its only provider."""
        if model == self.current or model in self.names:
            return model
        found = [
            id_
            for id_, name in self.names.items()
            if model.casefold() in (name.casefold(), id_.partition("/")[2].casefold())
        ]
        return found[0] if len(found) == 1 else None


def model_choice(session: JsonObject) -> ModelChoice:
    for option in objects_at(session, "configOptions"):
        if "model" in (option.get("category"), option.get("id")):
            groups = objects_at(option, "options")
            values = [
                value for group in groups for value in objects_at(group, "options") or [group]
            ]
            names = {text_at(value, "value"): text_at(value, "name") for value in values}
            return ModelChoice(text_at(option, "currentValue"), names, text_at(option, "id"))
    models = object_at(session, "models")
    offered = objects_at(models, "availableModels")
    names = {text_at(model, "modelId", "value"): text_at(model, "name") for model in offered}
    return ModelChoice(text_at(models, "currentModelId"), names)


def resume_method(hello: JsonObject) -> str | None:
    """The way to open a saved session. Loading also replays it, which is of no use here."""
    able = object_at(hello, "agentCapabilities")
    if isinstance(object_at(able, "sessionCapabilities").get("resume"), dict):
        return "session/resume"
    return "session/load" if able.get("loadSession") is True else None


def key_method(hello: JsonObject) -> str | None:
    """The way to sign in that reads a key from the environment. Others may open a browser."""
    for method in objects_at(hello, "authMethods"):
        id_, kind = text_at(method, "id"), method.get("type")
        if kind == "env_var" or (kind != "terminal" and re.search(r"(?i)api.?key", id_)):
            return id_
    return None


def mcp_servers(
    hello: JsonObject, *, mcp: McpServer | None
) -> list[schema.HttpMcpServer | schema.McpServerStdio]:
    if mcp and object_at(hello, "agentCapabilities", "mcpCapabilities").get("http") is True:
        bearer = schema.HttpHeader(name="Authorization", value=f"Bearer {mcp.token}")
        return [schema.HttpMcpServer(type="http", name=SERVER_NAME, url=mcp.url, headers=[bearer])]
    if mcp and mcp.relay:
        command, *arguments = mcp.relay
        variables = [
            schema.EnvVariable(name=relay.URL_VARIABLE, value=mcp.url),
            schema.EnvVariable(name=relay.TOKEN_VARIABLE, value=mcp.token),
        ]
        return [
            schema.McpServerStdio(name=SERVER_NAME, command=command, args=arguments, env=variables)
        ]
    return []
