"""The pages of the notes. `{note}` is at version 2, and alone in `{folder}`."""

from tests.everywhere.routes.lines import MEMBERSHIP, page

HERE = "/w/{workspace}/notes"
PLACE, WORDS = {"name": "Logs", "folder": "Standards"}, {"text": "Log in JSON."}

PAGES = [
    page("GET", f"{HERE}/", MEMBERSHIP),
    page("GET", f"{HERE}/?q=marked", MEMBERSHIP),
    page("GET", f"{HERE}/tree/", MEMBERSHIP),
    page("GET", f"{HERE}/new/", MEMBERSHIP),
    page("POST", f"{HERE}/new/", MEMBERSHIP, **PLACE, **WORDS),
    page("POST", f"{HERE}/completions/", MEMBERSHIP, inert=True, typed="mark", source="", text=""),
    page("GET", f"{HERE}/read/{{note}}", MEMBERSHIP),
    page("GET", f"{HERE}/edit/{{note}}", MEMBERSHIP),
    page("POST", f"{HERE}/edit/{{note}}", MEMBERSHIP, version=2, note="", **WORDS),
    page("GET", f"{HERE}/history/{{note}}", MEMBERSHIP),
    page("POST", f"{HERE}/restore/{{note}}", MEMBERSHIP, version=2, number=1),
    page("GET", f"{HERE}/move/{{note}}", MEMBERSHIP),
    page("POST", f"{HERE}/move/{{note}}", MEMBERSHIP, **PLACE),
    page("GET", f"{HERE}/delete/{{note}}", MEMBERSHIP),
    page("POST", f"{HERE}/delete/{{note}}", MEMBERSHIP, version=2),
    page("GET", f"{HERE}/new-folder/", MEMBERSHIP),
    page("POST", f"{HERE}/new-folder/", MEMBERSHIP, **PLACE),
    page("GET", f"{HERE}/folder/{{folder}}", MEMBERSHIP),
    page("GET", f"{HERE}/move-folder/{{folder}}", MEMBERSHIP),
    page("POST", f"{HERE}/move-folder/{{folder}}", MEMBERSHIP, **PLACE),
    page("GET", f"{HERE}/delete-folder/{{folder}}", MEMBERSHIP),
    page("POST", f"{HERE}/delete-folder/{{folder}}", MEMBERSHIP, notes=1),
]
