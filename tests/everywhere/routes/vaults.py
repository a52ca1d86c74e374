"""Notes in and out, and the choice of the default project."""

from dataclasses import replace

from tests.everywhere.routes.lines import MEMBERSHIP, PERSON, WORKSPACE_ADMIN, api, page
from tests.memory.notes.zips import zipped

VAULT = zipped({"Standards/Imported.md": "Log in JSON."})
IMPORT = "/w/{workspace}/notes/import/"

API = [
    api("GET", "/workspaces/{workspace}/notes.zip", MEMBERSHIP | PERSON),
    replace(api("POST", "/workspaces/{workspace}/note-imports", MEMBERSHIP | PERSON), zip=VAULT),
]

PAGES = [
    page("GET", "/w/{workspace}/notes/export.zip", MEMBERSHIP),
    page("GET", IMPORT, MEMBERSHIP),
    replace(page("POST", IMPORT, MEMBERSHIP, into="Old", replace=True), zip=VAULT),
    page("POST", "/p/{project}/settings/default/", WORKSPACE_ADMIN | PERSON),
]
