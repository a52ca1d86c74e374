"""What a provision file may declare, and how one is read."""

import codecs
import tomllib
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from memory.models.memories import CAPTURED
from workspaces.errors import Invalid
from workspaces.models.agents import Preset

Text = Annotated[str, Field(pattern=r"^[^\x00]*$")]


def _capture_source(name: str) -> str:
    if name not in CAPTURED:
        raise ValueError(f"it should be one of {', '.join(CAPTURED)}")
    return name


def _preset(name: str) -> str:
    if name and name not in Preset.values:
        raise ValueError(f"it should be one of {', '.join(Preset.values)}")
    return name


class Table(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class ProjectTable(Table):
    slug: Text
    name: Text | None = None
    public: bool | None = None
    remote: Text | None = None
    client: Text | None = None
    grants: dict[Text, Literal["read", "write", "admin"]] = {}
    base: Text | None = None
    setup: Text | None = None
    checks: list[Text] | None = None
    reviewer: Text | None = None
    most_revisions: int | None = None


class AgentTable(Table):
    name: Text
    role: Text | None = None
    lead: bool | None = None
    harness: Annotated[str, AfterValidator(_preset)] | None = None
    command: list[Text] | None = None
    model: Text | None = None
    instructions: Text | None = None
    shares_memory_with: Text | None = None
    memory_on: bool | None = None


class WorkspaceTable(Table):
    slug: Text
    name: Text | None = None
    plan: Text | None = None
    memory_policy: Literal["manual", "corroborated", "trusting"] | None = None
    memory_on: bool | None = None
    captures_off: list[Annotated[str, AfterValidator(_capture_source)]] | None = None
    base_role: Literal["none", "read", "write", "admin"] | None = None
    members: dict[Text, Literal["member", "manager", "admin"]] = {}
    projects: list[ProjectTable] = []
    agents: list[AgentTable] = []


class TokenTable(Table):
    name: Text
    user: Text
    kind: Literal["agent", "personal"] = "agent"


class Declarations(Table):
    workspaces: list[WorkspaceTable] = []
    tokens: list[TokenTable] = []


def read_declarations(path: Path) -> Declarations:
    try:
        content = path.read_bytes()
        is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        text = content.decode("utf-16" if is_utf16 else "utf-8-sig")
        return Declarations.model_validate(tomllib.loads(text))
    except OSError as error:
        raise Invalid(f"{error.strerror}.") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Invalid(f"Line {line} is not UTF-8. Save the file as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        raise Invalid(f"This is not valid TOML: {error}.") from error
    except ValidationError as error:
        raise Invalid(" ".join(_problems(error))) from error


def _problems(error: ValidationError) -> list[str]:
    return [
        "{place}: {problem}.".format(
            place=".".join(f"#{p + 1}" if isinstance(p, int) else p for p in problem["loc"]),
            problem="Unknown key" if problem["type"] == "extra_forbidden" else problem["msg"],
        )
        for problem in error.errors()
    ]
