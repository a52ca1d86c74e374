"""The little that is read of GitHub's objects. Text leaves here masked, bounded and storable."""

import re
from typing import Annotated, Any

from django.conf import settings
from pydantic import AfterValidator, AwareDatetime, BaseModel, BeforeValidator, Field

from sessions.models import PullRequestState
from sessions.transcripts.cleaning import drop_unstorable
from workspaces.paging import LARGEST_NUMBER
from workspaces.text.lines import masked_line
from workspaces.text.secrets import mask_and_cut


def _storable(value: Any) -> Any:
    if isinstance(value, str):
        return drop_unstorable(value).replace("\r\n", "\n")
    return "" if value is None else value


def _line(text: str) -> str:
    return masked_line(text, limit=settings.LIMITS.title_chars)


def _prose(text: str) -> str:
    return mask_and_cut(text.strip(), limit=settings.LIMITS.task_chars)


def _branch(name: str) -> str:
    """A name that is cut would be another branch's, so it is left out."""
    return name if re.fullmatch(r"[^\x00-\x20-][^\x00-\x20]{0,199}", name) else ""


def _plausible(moment: AwareDatetime) -> AwareDatetime:
    if not 1970 <= moment.year < 3000:
        raise ValueError("It is not between the years 1970 and 2999.")
    return moment


Text = Annotated[str, BeforeValidator(_storable)]
Line = Annotated[Text, AfterValidator(_line)]
Prose = Annotated[Text, AfterValidator(_prose)]
Branch = Annotated[Text, AfterValidator(_branch)]
Moment = Annotated[AwareDatetime, AfterValidator(_plausible)]
Id = Annotated[int, Field(gt=0, lt=2**63)]
Number = Annotated[int, Field(gt=0, le=LARGEST_NUMBER)]
Sha = Annotated[str, Field(pattern=r"^[0-9a-f]{40,64}$")]
Link = Annotated[str, Field(pattern=r"^https?://[!-~]+$", max_length=500)]

LOGIN = r"[A-Za-z0-9][A-Za-z0-9_-]{0,89}"
FULL_NAME = rf"{LOGIN}/[A-Za-z0-9_.-]{{1,100}}"


class Thing(BaseModel):
    id: Id


class Account(Thing):
    login: Annotated[str, Field(pattern=rf"^{LOGIN}(\[bot\])?$")]
    type: Line = "User"


class Permission(BaseModel):
    permission: Line  # maintain is given as write, and triage as read
    user: Thing | None = None


class Rights(BaseModel):
    push: bool = False


class Repository(Thing):
    full_name: Annotated[str, Field(pattern=rf"^{FULL_NAME}$")]
    html_url: Link
    default_branch: Branch
    private: bool = True
    archived: bool = False
    has_pull_requests: bool = True
    permissions: Rights = Rights()
    allow_merge_commit: bool = True
    allow_squash_merge: bool = True
    allow_rebase_merge: bool = True


class Item(BaseModel):
    """An issue or a pull request."""

    number: Number
    title: Line
    body: Prose = ""
    html_url: Link
    state: Line = ""  # which an issue's event may leave out
    user: Account | None = None
    updated_at: Moment
    closed_at: Moment | None = None

    @property
    def is_closed(self) -> bool:
        return self.state == "closed" if self.state else self.closed_at is not None


class Issue(Item):
    pull_request: Annotated[bool, BeforeValidator(lambda value: value not in (None, False))] = False


class Commit(BaseModel):
    sha: Sha


class End(BaseModel):
    ref: Branch
    sha: Sha
    repo: Thing | None = None  # None when a fork was deleted


class Pull(Item):
    head: End
    base: End
    draft: bool = False
    merged_at: Moment | None = None

    @property
    def standing(self) -> PullRequestState:
        if self.is_closed:
            return PullRequestState.MERGED if self.merged_at else PullRequestState.CLOSED
        return PullRequestState.DRAFT if self.draft else PullRequestState.READY


class Comment(Thing):
    body: Prose = ""
    user: Account | None = None
    created_at: Moment


class LineComment(Comment):
    pull_request_review_id: Id | None = None
    path: Line
    line: Number | None = None  # None once a push has changed that line
    original_line: Number | None = None

    @property
    def place(self) -> str:
        line = self.line or self.original_line
        return f"{self.path}:{line}" if line else self.path


class Review(Thing):
    body: Prose = ""
    user: Account | None = None
    state: Annotated[Line, AfterValidator(str.lower)]  # the API's is in capitals, an event's not
    commit_id: Sha | None = None
    submitted_at: Moment | None = None
