from tests.cast import WEB
from tests.connector_calls import Mcp

NOTEBOOK, PAGE = f"{WEB}/notebook", "/p/acme/web/notebook/"


def put(api, text, project=WEB, *, expect=None, **fields):
    return api.call("PUT", f"{project}/notebook", {"text": text, **fields}, expect=expect)


def text_of(cast):
    return cast.member.get(NOTEBOOK)["text"]


def note(run, text):
    return Mcp(run.api).call("note_project", text=text)


def lines(cast, status):
    return cast.member.list(f"{WEB}/memory?status={status}")
