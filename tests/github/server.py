"""What holds for every request, such as the token and paging, and the webhook's deliveries."""

import hashlib
import hmac
import json
import re
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlencode, urlsplit
from urllib.request import ProxyHandler, Request, build_opener

from tests.github.endpoints import ROUTES, Refused
from tests.github.repository import REPOSITORY_ID, Repository

TOKEN = "a-token-for-the-stand-in"
VERSIONS = ("2022-11-28", "2026-03-10")


def signature(secret, body):
    return "sha256=" + hmac.new(secret.encode(), body, hashlib.sha256).hexdigest()


class _Handler(BaseHTTPRequestHandler):
    def answer(self):
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        url = urlsplit(self.path)
        request = SimpleNamespace(
            method=self.command,
            path=url.path.removeprefix("/api/v3"),
            query=dict(parse_qsl(url.query)),
            headers=self.headers,
            body=json.loads(content or "{}"),
        )
        with self.server.lock:
            status, headers, body = self.server.answer(request)
            content = json.dumps(body).encode()
        with suppress(OSError):  # the caller has hung up
            self.send_response(status)
            for name, value in {"Content-Length": len(content), **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

    do_GET = do_POST = do_PATCH = do_PUT = answer  # noqa: N815

    def log_message(self, *arguments):
        pass


class GitHub(Repository, ThreadingHTTPServer):
    def __init__(self, remote=None):
        Repository.__init__(self, remote)
        ThreadingHTTPServer.__init__(self, ("127.0.0.1", 0), _Handler)
        self.api_url = f"http://127.0.0.1:{self.server_port}/api/v3"
        self.headers, self.page_size = {}, 100
        self.retired_versions = set()
        self.requests, self.planned = [], []

    def connect(self, admin, project):
        body = {"token": TOKEN, "api_url": self.api_url, "repository": "acme/web"}
        connected = admin.call("PUT", f"{project}/github", body)
        self.webhook_url = connected["webhook_url"]
        self.secret = connected["webhook_secret"] or self.secret
        return connected

    def delivery(self, event, **payload):
        """The body and headers of an event, as things are now."""
        body = json.dumps({"repository": self.repository, **payload}).encode()
        return body, {
            "X-GitHub-Event": event,
            "X-GitHub-Delivery": str(next(self.ids)),
            "X-Hub-Signature-256": signature(self.secret, body),
        }

    def deliver(self, event, **payload):
        """To a real server. Returns the status."""
        body, headers = self.delivery(event, **payload)
        request = Request(self.webhook_url, body, headers | {"Content-Type": "application/json"})
        with build_opener(ProxyHandler({})).open(request) as response:
            return response.status

    def will_answer(self, method, ending, status, headers=None, *, message="", done=False):
        """Once, in place of the usual. With `done`, the request has its effect all the same."""
        self.planned.append((method, ending, done, (status, headers or {}, {"message": message})))

    @property
    def writes(self):
        return [request for request in self.requests if request.method != "GET"]

    def answer(self, request):
        self.requests.append(request)
        for plan in self.planned:
            method, ending, done, answer = plan
            if method == request.method and request.path.endswith(ending):
                self.planned.remove(plan)
                if done:
                    self._route(request)
                return answer
        try:
            return self._route(request)
        except Refused as refusal:
            return refusal.answer

    def _route(self, request):
        if not request.headers.get("User-Agent"):
            raise Refused(403, "Request forbidden by administrative rules.")
        if (version := request.headers.get("X-GitHub-Api-Version", VERSIONS[0])) not in VERSIONS:
            raise Refused(400, "That API version is not supported.")
        if version in self.retired_versions:
            raise Refused(410, "Gone")
        if request.headers.get("Authorization") != f"Bearer {TOKEN}":
            raise Refused(401, "Bad credentials")
        if moved := re.fullmatch(rf"/repos/{self.former_name}(/.*)?", request.path):
            url = f"{self.api_url}/repositories/{REPOSITORY_ID}{moved[1] or ''}"
            location = {"Location": f"{url}?{urlencode(request.query)}"}
            return 301 if request.method == "GET" else 307, location, {"message": "Moved"}
        home = rf"^/(repos/{self.repository['full_name']}|repositories/{REPOSITORY_ID})(?=/|$)"
        path = re.sub(home, "~", request.path)
        for method, pattern, function in ROUTES:
            if method == request.method and (match := pattern.fullmatch(path)):
                body = function(self, request, *match.groups())
                link, body = self._page(request, path, body) if type(body) is list else ({}, body)
                return 201 if method == "POST" else 200, self.headers | link, body
        raise Refused(404, "Not Found")

    def _page(self, request, path, rows):
        size = min(int(request.query.get("per_page", 30)), self.page_size)
        page, last = int(request.query.get("page", 1)), max(-(-len(rows) // size), 1)
        url = self.api_url + path.replace("~", f"/repositories/{REPOSITORY_ID}")
        pages = {"prev": page - 1} if page > 1 else {}
        pages |= {"next": page + 1, "last": last} if page < last else {}
        links = [
            f'<{url}?{urlencode(request.query | {"page": number})}>; rel="{name}"'
            for name, number in pages.items()
        ]
        return {"Link": ", ".join(links)} if links else {}, rows[(page - 1) * size :][:size]


@contextmanager
def standing_in(*, remote=None):
    with GitHub(remote) as server:
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
