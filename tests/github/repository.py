"""What is on GitHub, and what people do there."""

import hashlib
import itertools
import subprocess
import threading
from datetime import UTC, datetime, timedelta

REPOSITORY_ID = 4242
PERMISSIONS = {"bot": "write", "wanda": "write", "walter": "admin", "rita": "read", "sam": "none"}


def account(login):
    return {"id": 100 + list(PERMISSIONS).index(login), "login": login, "type": "User"}


def sha(text):
    return hashlib.sha1(text.encode()).hexdigest()


class Repository:
    def __init__(self, remote=None):
        self.remote, self.lock, self.ids = remote, threading.RLock(), itertools.count(9_000)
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
        self.permissions, self.deleted_issues = dict(PERMISSIONS), set()
        self.former_name = None
        self.branch_rule = None  # called with a merge's method; returns why it is refused
        self.clock = datetime.now(UTC)

    def now(self):
        """A second later each time, so that changes have an order."""
        self.clock = max(self.clock, datetime.now(UTC)) + timedelta(seconds=1)
        return f"{self.clock:%Y-%m-%dT%H:%M:%SZ}"

    def change(self, item, **fields):
        item.update({"updated_at": self.now(), **fields})
        item["closed_at"] = item["updated_at"] if item["state"] == "closed" else None
        return item

    def move_to(self, name):
        self.former_name = self.repository["full_name"]
        self.repository |= {"full_name": name, "html_url": f"https://github.example/{name}"}

    def add_issue(self, title="Fix the cart", *, by="rita", **fields):
        issue = self._item("issues", title, by) | fields
        self.issues[issue["number"]] = issue
        return issue

    def add_pull(self, branch="cart", *, base="main", title="Fix the cart", by="wanda", **fields):
        pull = self._item("pull", title, by) | {"draft": False, "merged_at": None}
        for end, ref in {"head": branch, "base": base}.items():
            pull[end] = {"ref": ref, "sha": self.tip(ref), "repo": {"id": REPOSITORY_ID}}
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

    def current_pulls(self):
        for pull in self.pulls.values():
            tip = self.remote and pull["state"] == "open" and self.tip(pull["head"]["ref"])
            if tip and tip != pull["head"]["sha"]:
                self.push(pull, tip)
        return list(self.pulls.values())

    def tip(self, branch):
        if not self.remote:
            return sha(branch)
        return self.git("rev-parse", "--quiet", "--verify", f"refs/heads/{branch}")

    def merge_commit(self, pull, method):
        """None where it conflicts."""
        if not self.remote:
            return sha("merge")
        branch, head = pull["base"]["ref"], pull["head"]["sha"]
        base = self.tip(branch)
        if not (tree := self.git("merge-tree", "--write-tree", base, head)):
            return None
        parents = ["-p", base, *(["-p", head] if method == "merge" else [])]
        commit = self.git("commit-tree", tree, *parents, "-m", f"Merge #{pull['number']}")
        self.git("update-ref", f"refs/heads/{branch}", commit, base)
        return commit

    def git(self, *arguments):
        """Its output, or nothing if it failed."""
        who = ["-c", "user.name=GitHub", "-c", "user.email=noreply@github.example"]
        done = subprocess.run(
            ["git", "-C", self.remote, *who, *arguments],
            env={"PATH": "/usr/local/bin:/usr/bin:/bin"},
            capture_output=True,
            text=True,
        )
        return "" if done.returncode else done.stdout.strip()
