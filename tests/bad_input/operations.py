"""Ties each operation of the schema to real rows and a real token, so that it reaches its view."""

import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, unquote, urlsplit

import requests
import schemathesis
from django.core.cache import cache

from agents.models import GitHubConnection
from tests.everywhere.calling import filled
from tests.everywhere.routes import API, WEBHOOK
from tests.everywhere.schema import pattern_of
from tests.github import REPOSITORY_ID, signature

schemathesis.serializer.alias("application/zip", "application/octet-stream")


@dataclass
class Way:
    """A request that should succeed."""

    path_parameters: dict
    token: str = ""
    body: dict = field(default_factory=dict)
    query: dict = field(default_factory=dict)
    zip: bytes = b""
    webhook_secret: str = ""


def ways_into(operation, world):
    """With the table's good body, about each thing in the world, as a caller who has the right."""
    name = operation.method.upper(), pattern_of(operation.path)
    route = next(each for each in [*API, WEBHOOK] if (each.method, pattern_of(each.path)) == name)
    if route == WEBHOOK:
        connection = GitHubConnection.objects.get(project=world.cast.web)
        yield Way(
            {"id": str(connection.pk)},
            body={"repository": {"id": REPOSITORY_ID}},
            webhook_secret=connection.webhook_secret.reveal(),
        )
        return
    template = re.sub(r"{(\w+)}", r"(?P<\1>.+?)", operation.path)
    for thing in [world.first(route), *world.subjects_of(route)]:
        ids = world.first(route).ids | thing.ids
        for caller in (each for each in ("member", "admin") if route.admits(thing, each)):
            yield Way(
                re.fullmatch(template, unquote(route.path.format(**ids))).groupdict(),
                token=world.tokens[caller],
                body={name: filled(value, ids) for name, value in route.body.items()},
                query=dict(parse_qsl(route.query.format(**ids))),
                zip=route.zip,
            )


def plain_case(operation, way):
    parts = {"path_parameters": way.path_parameters, "query": way.query}
    if operation.body:
        parts |= {"body": way.zip or way.body, "media_type": operation.body[0].media_type}
    return operation.Case(**parts)


def answer_to(case, *, way, world):
    """In this process and its transaction, where no job is ever queued."""
    sent = requests.Request(**case.as_transport_kwargs(base_url="http://testserver")).prepare()
    body = sent.body.encode() if isinstance(sent.body, str) else sent.body or b""
    headers = {"Authorization": f"Bearer {way.token}"} if way.token else {}
    if way.webhook_secret:
        event = sent.headers.get("X-GitHub-Event", "")
        headers = {
            "X-GitHub-Event": event,
            "X-Hub-Signature-256": signature(way.webhook_secret, body),
        }
    address, kind = urlsplit(sent.url), sent.headers.get("Content-Type", "")
    cache.clear()  # the counters of rate limits
    response = world.client.generic(
        sent.method, address.path, body, kind, headers=headers, QUERY_STRING=address.query
    )
    return schemathesis.Response(
        status_code=response.status_code,
        headers={name.lower(): [value] for name, value in response.headers.items()},
        content=response.content,
        request=sent,
        elapsed=0,
        verify=False,
    )


def page_named_in(response):
    """The path of the page that shows what was stored, if the answer has one."""
    shown = response.json() if response.content else {}
    return urlsplit(shown.get("url") or "").path
