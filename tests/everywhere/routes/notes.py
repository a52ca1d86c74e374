"""Notes: the API, the tools, and the review of what agents propose.

`{note}` (at version 2), `{folder}` and `{change}` are children of the workspace that every member
reaches. `test_strays_in_notes` tries the same lines on those of projects.
"""

from tests.everywhere.routes.lines import (
    EDITOR,
    MEMBERSHIP,
    NAMED_AGENT,
    PERSON,
    SEE,
    api,
    page,
    tool,
)

OWN_NOTE = "Agents/backend/Deploys"
WORDS = {"text": "Log in JSON."}
HERE, CHANGE = "/workspaces/{workspace}", "{workspace}/note-changes/{change}"
EDITS, MANAGES = MEMBERSHIP | EDITOR, MEMBERSHIP | PERSON

API = [
    api("GET", f"{HERE}/notes", SEE),
    api("GET", f"{HERE}/notes?q=marked", SEE),
    api("GET", f"{HERE}/notes/{{note}}", MEMBERSHIP, hides=True),
    api("PUT", f"{HERE}/notes/{{note}}", EDITS, makes_child=True, version=2, **WORDS),
    api("DELETE", f"{HERE}/notes/{{note}}", MANAGES, hides=MEMBERSHIP),
    api("POST", f"{HERE}/note-additions/{{note}}", EDITS, makes_child=True, **WORDS),
    api("POST", f"{HERE}/note-moves/{{note}}", EDITS, hides=MEMBERSHIP, to="Standards/Logs"),
    api("GET", f"{HERE}/note-versions/{{note}}", MANAGES, hides=MEMBERSHIP),
    api("POST", f"{HERE}/note-versions/{{note}}", MANAGES, hides=MEMBERSHIP, number=1, version=2),
    api("GET", f"{HERE}/note-folders", MEMBERSHIP),
    api("PUT", f"{HERE}/note-folders/{{folder}}", MANAGES, makes_child=True),
    api("POST", f"{HERE}/note-folders/{{folder}}", MANAGES, to="Standards/Old"),
    api("DELETE", f"{HERE}/note-folders/{{folder}}", MANAGES),
    api("GET", f"{HERE}/note-changes", MANAGES),
    api("POST", f"/workspaces/{CHANGE}/keep", MANAGES, hides=True, version=2, **WORDS),
    api("POST", f"/workspaces/{CHANGE}/dismiss", MANAGES, hides=True),
]

TOOLS = [
    tool("search_notes", SEE, inert=True, query="marked", limit=50),
    tool("read_note", SEE, inert=True, path="{notebook}", offset=0),
    tool("write_note", NAMED_AGENT, path=OWN_NOTE, version=1, **WORDS),
    tool("append_to_note", NAMED_AGENT, path=OWN_NOTE, **WORDS),
    tool("move_note", NAMED_AGENT, path=OWN_NOTE, to="Agents/backend/Releases"),
]

PAGES = [
    page("POST", f"/w/{CHANGE}/keep/", MEMBERSHIP, hides=True, version=2),
    page("GET", f"/w/{CHANGE}/edit/", MEMBERSHIP, hides=True),
    page("POST", f"/w/{CHANGE}/edit/", MEMBERSHIP, hides=True, version=2, **WORDS),
    page("POST", f"/w/{CHANGE}/dismiss/", MEMBERSHIP, hides=True),
]
