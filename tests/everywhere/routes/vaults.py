"""Notes in and out, and the choice of the default project."""

from tests.everywhere.routes.lines import MEMBERSHIP, PERSON, WORKSPACE_ADMIN, api, page
from tests.memory.notes.zips import zipped

VAULT = zipped({"Standards/Imported.md": "Log in JSON."})

API = [
    api("GET", "/workspaces/{workspace}/notes.zip", MEMBERSHIP | PERSON),
    api("POST", "/workspaces/{workspace}/note-imports", MEMBERSHIP | PERSON, file=VAULT),
]

PAGES = [
    page("GET", "/w/{workspace}/notes/export.zip", MEMBERSHIP),
    page("GET", "/w/{workspace}/notes/import/", MEMBERSHIP),
    page("POST", "/w/{workspace}/notes/import/", MEMBERSHIP, file=VAULT, into="Old", replace=True),
    page("POST", "/p/{project}/settings/default/", WORKSPACE_ADMIN | PERSON),
]
