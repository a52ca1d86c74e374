"""A stand-in for GitHub on loopback, built from its REST and webhook docs. Needs no Django.

    with standing_in(remote=path_of_a_bare_repository) as github:
        github.connect(admin, WEB)         # the server must allow local remotes
        github.pulls, github.comments_on(1), github.requests
        github.deliver("pull_request", action="closed", pull_request=github.pulls[1])

With a `remote`, heads are its branches, and a merge really merges. Nothing is delivered by itself.
"""

import hashlib
import hmac
import itertools
import json
import re
import subprocess
import threading
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit
from urllib.request import ProxyHandler, Request, build_opener

TOKEN = "a-token-for-the-stand-in"
REPOSITORY_ID = 4242
PERMISSIONS = {"bot": "write", "wanda": "write", "walter": "admin", "rita": "read", "sam": "none"}
ROUTES = []


def account(login):
    return {"id": 100 + list(PERMISSIONS).index(login), "login": login, "type": "User"}


def sha(text):
    return hashlib.sha1(text.encode()).hexdigest()


def signature(secret, body):
    return "sha256=" + hmac.new(secret.encode(), body, hashlib.sha256).hexdigest()


class Refused(Exception):
    def __init__(self, status, message, **more):
        self.answer = status, {}, {"message": message, "status": str(status), **more}


def route(method, pattern):
    def register(function):
        ROUTES.append((method, re.compile(pattern), function))
        return function

    return register


def found(rows, key):
    if int(key) not in rows:
        raise Refused(404, "Not Found")
    return rows[int(key)]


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


class GitHub(ThreadingHTTPServer):
    def __init__(self, remote=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.remote, self.lock, self.ids = remote, threading.RLock(), itertools.count(9_000)
        self.api_url = f"http://127.0.0.1:{self.server_port}/api/v3"
        self.repository = {
            "id": REPOSITORY_ID,
            "full_name": "acme/web",
            "html_url": "https://github.example/acme/web",
            "default_branch": "main",
            "private": True,
            "permissions": {"admin": False, "push": True, "pull": True},
            "allow_merge_commit": True,
            "allow_squash_merge": True,
            "allow_rebase_merge": True,
        }
        self.issues, self.pulls, self.comments, self.reviews = {}, {}, {}, {}
        self.permissions, self.headers, self.page_size = dict(PERMISSIONS), {}, 100
        self.branch_rule = None  # called with a merge's method; returns why it is refused
        self.requests, self.planned = [], []
        self.clock = datetime.now(UTC)

    # What a test does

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

    def now(self):
        """A second later each time, so that changes have an order."""
        self.clock = max(self.clock, datetime.now(UTC)) + timedelta(seconds=1)
        return f"{self.clock:%Y-%m-%dT%H:%M:%SZ}"

    def change(self, item, **fields):
        item.update({"updated_at": self.now(), **fields})
        item["closed_at"] = item["updated_at"] if item["state"] == "closed" else None
        return item

    def add_issue(self, title="Fix the cart", *, by="rita", **fields):
        issue = self._item("issues", title, by) | fields
        self.issues[issue["number"]] = issue
        return issue

    def add_pull(self, branch="cart", *, base="main", title="Fix the cart", by="wanda", **fields):
        pull = self._item("pull", title, by) | {"draft": False, "merged_at": None}
        for end, ref in {"head": branch, "base": base}.items():
            pull[end] = {"ref": ref, "sha": self._tip(ref), "repo": {"id": REPOSITORY_ID}}
        self.pulls[pull["number"]] = pull = pull | fields
        return pull

    def push(self, pull, commit):
        return self.change(pull, head=pull["head"] | {"sha": commit})

    def merge(self, pull):
        return self.change(pull, state="closed", merged_at=self.now())

    def add_comment(self, number, body, *, by):
        comment = {"id": next(self.ids), "body": body, "user": account(by), "on": int(number)}
        self.comments[comment["id"]] = comment = comment | {"created_at": self.now()}
        return comment

    def add_review(self, pull, state, body=None, *, by="wanda", on_lines=()):
        self.change(pull)
        made = {"user": account(by), "created_at": self.now()}
        review = {
            "id": next(self.ids),
            "on": pull["number"],
            "state": state,
            "body": body,
            "user": account(by),
            "commit_id": pull["head"]["sha"],
            "submitted_at": self.now(),
            "comments": [
                made | {"id": next(self.ids), "path": path, "line": line, "body": text}
                for path, line, text in on_lines
            ],
        }
        self.reviews[review["id"]] = review
        return review

    def as_issue(self, pull):
        """Every pull request is an issue too."""
        shared = ("number", "title", "body", "html_url", "state", "user", "updated_at", "closed_at")
        return {name: pull[name] for name in shared} | {"pull_request": {"url": pull["html_url"]}}

    def comments_on(self, number):
        with self.lock:
            return [comment for comment in self.comments.values() if comment["on"] == int(number)]

    @property
    def writes(self):
        return [request for request in self.requests if request.method != "GET"]

    # The API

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
        if request.headers.get("X-GitHub-Api-Version", "2022-11-28") != "2022-11-28":
            raise Refused(400, "That API version is not supported.")
        if request.headers.get("Authorization") != f"Bearer {TOKEN}":
            raise Refused(401, "Bad credentials")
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

    @route("GET", "/user(?:s/(.+))?")
    def _user(self, request, login):
        if login and login.lower() not in PERMISSIONS:
            raise Refused(404, "Not Found")
        return account((login or "bot").lower())

    @route("GET", "~")
    def _repository(self, request):
        return self.repository

    @route("GET", "~/collaborators/(.+)/permission")
    def _permission(self, request, login):
        if (login := unquote(login)) not in self.permissions:
            raise Refused(404, f"{login} is not a user")
        return {"permission": self.permissions[login], "user": account(login)}

    @route("GET", "~/commits")
    def _commits(self, request):
        return [{"sha": self._tip(self.repository["default_branch"])}]

    @route("GET", "~/issues")
    def _issues(self, request):
        return self._chosen(request, [*self.issues.values(), *map(self.as_issue, self._pulls())])

    @route("GET", r"~/issues/(\d+)")
    def _issue(self, request, number):
        return found(self.issues, number)

    @route("GET", "~/pulls")
    def _list_pulls(self, request):
        head = request.query.get("head")
        pulls = [pull for pull in self._pulls() if head in (None, f"acme:{pull['head']['ref']}")]
        return self._chosen(request, pulls)

    @route("POST", "~/pulls")
    def _open(self, request):
        branch, base = request.body["head"], request.body["base"]
        problem = None
        if any(p["state"] == "open" and p["head"]["ref"] == branch for p in self.pulls.values()):
            problem = {"code": "custom", "message": f"A pull request already exists for {branch}."}
        elif not self._tip(branch) or branch == base:
            problem = {"field": "head", "code": "invalid"}
        if problem:
            raise Refused(422, "Validation Failed", errors=[{"resource": "PullRequest", **problem}])
        texts = {"title": request.body["title"], "body": request.body.get("body")}
        return self.add_pull(branch, base=base, by="bot", **texts)

    @route("GET", r"~/pulls/(\d+)")
    def _pull(self, request, number):
        self._pulls()
        return found(self.pulls, number)

    @route("PATCH", r"~/pulls/(\d+)")
    def _change_pull(self, request, number):
        return self.change(found(self.pulls, number), **request.body)

    @route("PUT", r"~/pulls/(\d+)/merge")
    def _merge(self, request, number):
        pull, method = self._pull(request, number), request.body.get("merge_method", "merge")
        setting = "allow_merge_commit" if method == "merge" else f"allow_{method}_merge"
        if pull["state"] != "open" or pull["draft"]:
            raise Refused(405, "Pull Request is not mergeable")
        if not self.repository[setting]:
            raise Refused(405, f"{method.title()} merges are not allowed on this repository.")
        if request.body.get("sha", pull["head"]["sha"]) != pull["head"]["sha"]:
            raise Refused(409, "Head branch was modified. Review and try the merge again.")
        if self.branch_rule and (reason := self.branch_rule(method)):
            raise Refused(405, reason)
        commit = self._merge_commit(pull, method) if self.remote else sha("merge")
        self.merge(pull)
        return {"sha": commit, "merged": True, "message": "Pull Request successfully merged"}

    @route("GET", r"~/pulls/(\d+)/reviews")
    def _reviews(self, request, number):
        ids = [id_ for id_, review in self.reviews.items() if review["on"] == int(number)]
        return [self._review(request, id_) for id_ in ids]

    @route("GET", r"~/pulls/\d+/reviews/(\d+)")
    def _review(self, request, id_):
        review = found(self.reviews, id_)
        return review | {"state": review["state"].upper()}

    @route("GET", r"~/pulls/\d+/reviews/(\d+)/comments")
    def _line_comments(self, request, id_):
        return found(self.reviews, id_)["comments"]

    @route("GET", r"~/issues/(\d+)/comments")
    def _comments(self, request, number):
        return self.comments_on(number)

    @route("POST", r"~/issues/(\d+)/comments")
    def _comment(self, request, number):
        found(self.issues | self.pulls, number)
        return self.add_comment(number, request.body["body"], by="bot")

    @route("PATCH", r"~/issues/comments/(\d+)")
    def _edit_comment(self, request, id_):
        found(self.comments, id_)["body"] = request.body["body"]
        return self.comments[int(id_)]

    def _item(self, kind, title, by):
        number = len(self.issues) + len(self.pulls) + 1
        return {
            "number": number,
            "title": title,
            "body": None,
            "html_url": f"{self.repository['html_url']}/{kind}/{number}",
            "state": "open",
            "user": account(by),
            "author_association": "MEMBER",
            "updated_at": self.now(),
            "closed_at": None,
        }

    def _chosen(self, request, items):
        state, since = request.query.get("state", "open"), request.query.get("since", "")
        items = [i for i in items if state in ("all", i["state"]) and i["updated_at"] >= since]
        order = "updated_at" if request.query.get("sort") == "updated" else "number"
        return sorted(items, key=lambda item: item[order], reverse=True)

    def _pulls(self):
        for pull in self.pulls.values():
            tip = self.remote and pull["state"] == "open" and self._tip(pull["head"]["ref"])
            if tip and tip != pull["head"]["sha"]:
                self.push(pull, tip)
        return list(self.pulls.values())

    def _tip(self, branch):
        if not self.remote:
            return sha(branch)
        return self._git("rev-parse", "--quiet", "--verify", f"refs/heads/{branch}")

    def _merge_commit(self, pull, method):
        branch, head = pull["base"]["ref"], pull["head"]["sha"]
        base = self._tip(branch)
        if not (tree := self._git("merge-tree", "--write-tree", base, head)):
            raise Refused(405, "Pull Request is not mergeable")
        parents = ["-p", base, *(["-p", head] if method == "merge" else [])]
        commit = self._git("commit-tree", tree, *parents, "-m", f"Merge #{pull['number']}")
        self._git("update-ref", f"refs/heads/{branch}", commit, base)
        return commit

    def _git(self, *arguments):
        """Its output, or nothing if it failed."""
        who = ["-c", "user.name=GitHub", "-c", "user.email=noreply@github.example"]
        done = subprocess.run(
            ["git", "-C", self.remote, *who, *arguments],
            env={"PATH": "/usr/local/bin:/usr/bin:/bin"},
            capture_output=True,
            text=True,
        )
        return "" if done.returncode else done.stdout.strip()


@contextmanager
def standing_in(*, remote=None):
    with GitHub(remote) as server:
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
