"""Workflows and their executions."""

from tests.everywhere.routes.lines import (
    CONTROL,
    MEMBERSHIP,
    PERSON,
    SEE,
    TRUST,
    WRITE,
    api,
    page,
)

NAME = "nightly"  # in every project
FILE = "name: {}\nnodes: [{{id: lint, run: make lint}}]\n"
EDITS = WRITE | MEMBERSHIP | PERSON  # a stored file runs with the secrets of whoever starts it
STOPS, RETRIES = WRITE | CONTROL, WRITE | PERSON | TRUST
WORKFLOW = "{project}/workflows/{workflow}"

API = [
    api("GET", "/repos/{project}/workflows", SEE),
    api("GET", f"/repos/{WORKFLOW}", SEE),
    api("PUT", f"/repos/{WORKFLOW}", EDITS, makes_child=True, text=FILE.format(NAME), version=1),
    api("DELETE", f"/repos/{WORKFLOW}", EDITS),
    api("POST", f"/repos/{WORKFLOW}/start", WRITE, inputs={"name": "all"}, idempotency_key="new"),
    api("GET", "/repos/{project}/executions", SEE),
    api("GET", "/executions/{execution}", SEE),
    api("POST", "/executions/{execution}/stop", STOPS),
    api("POST", "/executions/{execution}/retry", RETRIES, node="tests"),
]
PAGES = [
    page("GET", "/p/{project}/workflows/", SEE),
    page("GET", "/p/{project}/new-workflow/", EDITS),
    page("POST", "/p/{project}/new-workflow/", EDITS, text=FILE.format("weekly")),
    page("GET", f"/p/{WORKFLOW}/", SEE),
    page("GET", f"/p/{WORKFLOW}/edit/", EDITS),
    page("POST", f"/p/{WORKFLOW}/edit/", EDITS, text=FILE.format(NAME), version=1),
    page("POST", f"/p/{WORKFLOW}/delete/", EDITS),
    page("POST", f"/p/{WORKFLOW}/start/", WRITE, idempotency_key="new", **{"input-name": "all"}),
    page("GET", "/executions/{execution}/", SEE),
    page("POST", "/executions/{execution}/stop/", STOPS),
    page("POST", "/executions/{execution}/retry/", RETRIES, node="tests"),
]
