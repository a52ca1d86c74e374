"""The endpoints that Watchkeep calls. In a path, ~ stands for the repository."""

import re
from urllib.parse import unquote

from tests.github.repository import PERMISSIONS, account

ROUTES = []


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


@route("GET", "/user(?:s/(.+))?")
def _user(github, request, login):
    if login and login.lower() not in PERMISSIONS:
        raise Refused(404, "Not Found")
    return account((login or "bot").lower())


@route("GET", "~")
def _repository(github, request):
    return github.repository


@route("GET", "~/collaborators/(.+)/permission")
def _permission(github, request, login):
    if (login := unquote(login)) not in github.permissions:
        raise Refused(404, f"{login} is not a user")
    return {"permission": github.permissions[login], "user": account(login)}


@route("GET", "~/commits")
def _commits(github, request):
    return [{"sha": github.tip(github.repository["default_branch"])}]


@route("GET", "~/issues")
def _issues(github, request):
    return _chosen(
        request, [*github.issues.values(), *map(github.as_issue, github.current_pulls())]
    )


@route("GET", r"~/issues/(\d+)")
def _issue(github, request, number):
    if int(number) in github.deleted_issues:
        raise Refused(410, "This issue was deleted")
    return found(github.issues, number)


@route("GET", "~/pulls")
def _list_pulls(github, request):
    head, owner = request.query.get("head"), github.repository["full_name"].partition("/")[0]
    pulls = [
        pull for pull in github.current_pulls() if head in (None, f"{owner}:{pull['head']['ref']}")
    ]
    return _chosen(request, pulls)


@route("POST", "~/pulls")
def _open(github, request):
    branch, base = request.body["head"], request.body["base"]
    problem = None
    if any(p["state"] == "open" and p["head"]["ref"] == branch for p in github.pulls.values()):
        problem = {"code": "custom", "message": f"A pull request already exists for {branch}."}
    elif not github.tip(branch) or branch == base:
        problem = {"field": "head", "code": "invalid"}
    if problem:
        raise Refused(422, "Validation Failed", errors=[{"resource": "PullRequest", **problem}])
    texts = {"title": request.body["title"], "body": request.body.get("body")}
    return github.add_pull(branch, base=base, by="bot", **texts)


@route("GET", r"~/pulls/(\d+)")
def _pull(github, request, number):
    github.current_pulls()
    return found(github.pulls, number)


@route("PATCH", r"~/pulls/(\d+)")
def _change_pull(github, request, number):
    return github.change(found(github.pulls, number), **request.body)


@route("PUT", r"~/pulls/(\d+)/merge")
def _merge(github, request, number):
    pull, method = _pull(github, request, number), request.body.get("merge_method", "merge")
    setting = "allow_merge_commit" if method == "merge" else f"allow_{method}_merge"
    if pull["state"] != "open" or pull["draft"]:
        raise Refused(405, "Pull Request is not mergeable")
    if not github.repository[setting]:
        raise Refused(405, f"{method.title()} merges are not allowed on this repository.")
    if request.body.get("sha", pull["head"]["sha"]) != pull["head"]["sha"]:
        raise Refused(409, "Head branch was modified. Review and try the merge again.")
    if github.branch_rule and (reason := github.branch_rule(method)):
        raise Refused(405, reason)
    if not (commit := github.merge_commit(pull, method)):
        raise Refused(405, "Pull Request is not mergeable")
    github.merge(pull)
    return {"sha": commit, "merged": True, "message": "Pull Request successfully merged"}


@route("GET", r"~/pulls/(\d+)/reviews")
def _reviews(github, request, number):
    ids = [id_ for id_, review in github.reviews.items() if review["on"] == int(number)]
    return [_review(github, request, id_) for id_ in ids]


@route("GET", r"~/pulls/\d+/reviews/(\d+)")
def _review(github, request, id_):
    review = found(github.reviews, id_)
    return review | {"state": review["state"].upper()}


@route("GET", r"~/pulls/(\d+)/comments")
def _line_comments(github, request, number):
    reviews = [review for review in github.reviews.values() if review["on"] == int(number)]
    return [
        {"pull_request_review_id": review["id"], "original_line": comment["line"]} | comment
        for review in reviews
        for comment in review["comments"]
    ]


@route("GET", r"~/issues/(\d+)/comments")
def _comments(github, request, number):
    return github.comments_on(number)


@route("POST", r"~/issues/(\d+)/comments")
def _comment(github, request, number):
    found(github.issues | github.pulls, number)
    return github.add_comment(number, request.body["body"], by="bot")


@route("PATCH", r"~/issues/comments/(\d+)")
def _edit_comment(github, request, id_):
    found(github.comments, id_)["body"] = request.body["body"]
    return github.comments[int(id_)]


def _chosen(request, items):
    state, since = request.query.get("state", "open"), request.query.get("since", "")
    items = [i for i in items if state in ("all", i["state"]) and i["updated_at"] >= since]
    order = "updated_at" if request.query.get("sort") == "updated" else "number"
    return sorted(items, key=lambda item: item[order], reverse=True)
