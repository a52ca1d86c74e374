"""Conversations."""

from dataclasses import replace

from tests.everywhere.rights import Right
from tests.everywhere.routes.lines import (
    CONTROL,
    MEMBERSHIP,
    PERSON,
    REPORTER,
    SEE,
    SIGNED_IN,
    TRUST,
    WRITE,
    Route,
    api,
    page,
)

CHAT, OTHER_MODEL = "chat run", "another-model"
ANSWERS = WRITE | PERSON | TRUST
PERMISSION = "/runs/{run}/permissions/{permission}"
FIRST_MESSAGE = {"text": "Hello", "project": "", "agent": "", "idempotency_key": "new"}


def on_the_chat(route):
    return replace(route, succeeds_on=CHAT)


API = [
    on_the_chat(api("POST", "/sessions/{session}/resume", WRITE | Right.STARTER, agent="")),
    on_the_chat(api("POST", "/runs/{run}/end", WRITE | CONTROL)),
    api("GET", "/runs/{run}/model", MEMBERSHIP),
    on_the_chat(api("PUT", "/runs/{run}/model", ANSWERS | MEMBERSHIP, model=OTHER_MODEL)),
    api("GET", "/runs/{run}/permissions", SEE),
    api("PUT", PERMISSION, ANSWERS, option=0),
    Route(
        "POST",
        "/api/v1/runs/{run}/draft",
        WRITE | CONTROL | REPORTER,
        {"key": "first", "text": "Half"},
        inert=True,
    ),
]
PAGES = [
    page("GET", "/w/{workspace}/chat/", SIGNED_IN),
    page("POST", "/w/{workspace}/chat/", MEMBERSHIP, shared="on", **FIRST_MESSAGE),
    page("GET", "/sessions/{session}/chat/", SEE),
    on_the_chat(page("POST", "/sessions/{session}/chat/", WRITE, text="Go on")),
    page("POST", "/sessions/{session}/resume/", WRITE, agent=""),
    on_the_chat(page("POST", "/runs/{run}/end/", WRITE)),
    on_the_chat(page("POST", "/runs/{run}/model/", ANSWERS | MEMBERSHIP, model=OTHER_MODEL)),
    page("POST", f"{PERMISSION}/", ANSWERS, option=0),
]
