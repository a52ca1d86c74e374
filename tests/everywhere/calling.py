"""Turns a line of the table into a request."""

import json
import re
from urllib.parse import urlencode

from django.core.cache import cache
from django.core.files.uploadedfile import SimpleUploadedFile
from django.http import HttpResponse
from django.test import RequestFactory
from django.test.client import BOUNDARY, MULTIPART_CONTENT, ClientHandler, encode_multipart
from django.utils.encoding import force_bytes

from tests.connector_calls import tool_call
from tests.memory.notes.zips import unzipped

JSON = "application/json"
FORM = "application/x-www-form-urlencoded"


class Caller(RequestFactory):
    """Django's test client, without its cookie jar and its copy of every template's context."""

    def __init__(self):
        super().__init__()
        self.handler = ClientHandler(enforce_csrf_checks=False)

    def call(self, route, ids, *, body=None, query="", method=None, **options):
        body, kind = route.body if body is None else body, JSON if route.is_api else FORM
        if isinstance(body, dict):
            body, kind = encoded(route, {name: filled(value, ids) for name, value in body.items()})
        cache.clear()  # the counters of rate limits
        query = "&".join(filter(None, [route.query, query]))  # of two values, the last counts
        address = route.path.format(**ids) + (f"?{query}" if query else "")
        options = {"CONTENT_TYPE": kind} | options
        return self.generic(method or route.method, address, body, **options)

    def request(self, **request):
        response = self.handler(self._base_environ(**request))
        if response.streaming:
            download, response = response, HttpResponse(_readable(response))
            response.headers, response.wsgi_request = download.headers, download.wsgi_request
        response.json = lambda: json.loads(response.content)
        return response


def filled(value, ids):
    if isinstance(value, list):
        return [filled(each, ids) for each in value]
    name = isinstance(value, str) and re.fullmatch(r"{(\w+)}", value)
    return ids[name[1]] if name else value


def encoded(route, fields):
    """A body as the route takes it, and its type."""
    if route.tool:
        return json.dumps(tool_call(route.tool, fields)), JSON
    if route.zip:
        return _with_zip(route, fields)
    if route.is_api:
        return json.dumps(fields) if fields else "", JSON
    if "files" in fields:
        file = SimpleUploadedFile("session.jsonl", force_bytes(fields["files"]))
        return encode_multipart(BOUNDARY, {"files": file}), MULTIPART_CONTENT
    pairs = [
        (name, each)
        for name, value in fields.items()
        for each in (value if isinstance(value, list) else [value])
    ]
    return urlencode(pairs), FORM


def _with_zip(route, fields):
    if route.is_api:
        return route.zip, "application/zip"
    file = SimpleUploadedFile("vault.zip", route.zip)
    return encode_multipart(BOUNDARY, fields | {"file": file}), MULTIPART_CONTENT


def _readable(download):
    """A zip is opened, so that a leak in it shows."""
    content = download.getvalue()
    return str(unzipped(content)) if download["Content-Type"] == "application/zip" else content
