"""The cast, with one of everything in every place. Each thing's text gives it away."""

import re
from collections import defaultdict
from functools import partial

from django.conf import settings

from tests.connector_calls import attach
from tests.everywhere import chats, executions, history, knowledge, managed, notes, workflows
from tests.everywhere.calling import Caller
from tests.everywhere.rights import NOTHING, Right, Thing, mark
from tests.everywhere.routes.history import WORD
from tests.everywhere.routes.workspaces import PASSWORD
from workspaces.actions.agents import create_agent
from workspaces.actions.invitations import invite_member
from workspaces.actions.members import set_grant, set_member
from workspaces.actions.tokens import create_token
from workspaces.actor import SYSTEM
from workspaces.models import Project, User, Workspace
from workspaces.roles import ProjectRole, WorkspaceRole

RECALL = "mcp__watchkeep__recall"


def cookie_of(person):
    cookie = person.pages.cookies[settings.SESSION_COOKIE_NAME]
    return f"{cookie.key}={cookie.value}"


class World:
    def __init__(self, cast):
        self.cast = cast
        self.things = defaultdict(list)  # by the name that routes give their id
        self.markers = {}  # text: (the thing that it belongs to, what else it takes to see it)
        self.excused = set()  # (marker, caller, route): what one route may tell all the same
        self.runs, self.models = {}, {}  # by the name of the run
        self.tokens, self.cookies = {}, {}  # by caller
        self.client = Caller()

        self._sign_in()
        for workspace in Workspace.objects.order_by("pk"):
            self._add_workspace(workspace)
        for project in Project.objects.order_by("pk"):
            self._add_project(project)
        knowledge.add_what_runs_are_given(self)
        notes.add_notes(self)
        history.add_budgets()
        managed.add_what_runs_need(self)
        workflows.add_workflows(self)
        self._add_runs()
        knowledge.add_what_came_of_runs(self)
        history.add_what_became_of_runs(self)
        managed.add_what_came_of_runs(self)
        chats.add_what_came_of_runs(self)
        executions.add_executions(self)
        self._add_credentials()
        self._add_codes()

    def first(self, route):
        """What the route is about, for tests that need just one: acme, web, or a thing in web."""
        return self.named(route.succeeds_on) if route.succeeds_on else self.subjects_of(route)[0]

    def subjects_of(self, route):
        return self.things[route.names[0]] if route.names else [Thing("the server")]

    def insider(self, route):
        """A caller whom the route lets in. For the API it is the member, where that is enough."""
        if route.sandbox:
            return route.sandbox
        callers = ("member", *route.callers) if route.is_api else route.callers
        return next(c for c in callers if self.first(route).allows(c, route.needs))

    def leaks(self, text, caller, *, route=None, mcp_of=None):
        text = re.sub("</?mark>", "", text)  # a search's highlights

        def may_see(thing, needs):
            return thing.allows(caller, needs) and (not mcp_of or thing.reaches_mcp(mcp_of, needs))

        return [
            marker
            for marker, (thing, needs) in self.markers.items()
            if marker in text
            and not may_see(thing, needs)
            and (marker, caller, str(route)) not in self.excused
        ]

    def call(self, caller, route, ids=None, **options):
        """Call a route. What is not given comes from its line, and from the first of its things."""
        ids = self.first(route).ids | (ids or {})
        if not route.is_api:
            options = {"HTTP_COOKIE": self.cookies.get(caller, "")} | options
        elif caller in self.tokens:
            options = {"HTTP_AUTHORIZATION": f"Bearer {self.tokens[caller]}"} | options
        return self.client.call(route, ids, **options)

    def send(self, route, ids=None, **options):
        return self.call(self.insider(route), route, ids, **options)

    def add(self, kind, name, place, ids, **rules):
        thing = Thing(name, place, ids, **rules)
        self.things[kind].append(thing)
        self.markers[mark(name)] = (thing, NOTHING)
        return thing

    def guard(self, name, thing, needs=NOTHING):
        """A text for a part of `thing`, which may take more to see than the thing itself."""
        self.markers[mark(name)] = (thing, needs)
        return mark(name)

    def named(self, name):
        return self.markers[mark(name)][0]

    def admin_of(self, place):
        return self.cast.rival if place.startswith("rival") else self.cast.admin

    def _add_workspace(self, workspace):
        slug = workspace.slug
        # As a sample, so that its admin may delete it.
        Workspace.objects.filter(pk=workspace.pk).update(
            name=mark(slug), is_sample=True, shows_first_steps=True
        )
        colleague = User.objects.create_user(f"{slug}-colleague")
        set_member(actor=SYSTEM, workspace=workspace, user=colleague, role=WorkspaceRole.MEMBER)
        link = invite_member(
            actor=self.admin_of(slug).actor,
            workspace=workspace,
            role=WorkspaceRole.MEMBER,
            label=mark(f"{slug} invitation"),
        )
        token, _ = create_token(actor=SYSTEM, user=colleague, name="connector", kind="agent")
        machine = workspace.machines.create(
            user=colleague, key="first", name=mark(f"{slug} machine"), token=token
        )
        ids = {
            "workspace": slug,
            "machine": machine.pk,
            "member": workspace.memberships.get(user=colleague).pk,
            "agent": create_agent(actor=SYSTEM, workspace=workspace, name=f"{slug}-agent").pk,
            "invitation": workspace.invitations.get().pk,
        }
        thing = self.add("workspace", slug, slug, ids)
        self.markers[mark(f"{slug} invitation")] = (thing, Right.WORKSPACE_ADMIN)
        self.markers[machine.name] = (thing, Right.MEMBERSHIP)
        if slug == "acme":
            self.things["link"].append(Thing("a link", ids={"link": link.split("/")[-2]}))

    def _add_project(self, project):
        place = str(project)
        Project.objects.filter(pk=project.pk).update(
            name=mark(place), remote=f"git@git.invalid:{place}.git"
        )
        colleague = User.objects.get(username=f"{project.workspace.slug}-colleague")
        set_grant(actor=SYSTEM, project=project, user=colleague, role=ProjectRole.READ)
        pull = len(self.things["project"]) + 1
        self.admin_of(place).call("PUT", f"/repos/{place}/pulls/{pull}", {"branch": mark(place)})
        grant = project.grants.get(user=colleague).pk
        ids = {"project": place, "pull": pull, "grant": grant, "user": colleague.pk}
        self.add("project", place, place, ids | {"slug": project.slug})

    def _add_runs(self):
        self._add_run("web run", "acme/web", "member", pull_request=1, agent="backend")
        self._add_run("outside run", "acme/web", "outsider")
        self._add_run("private run", "acme/web", "member", private=True)
        self._add_run("api run", "acme/api", "member", stopped=True)
        self._add_run("docs run", "acme/docs", "member", stopped=True)
        self._add_run("private docs run", "acme/docs", "member", private=True, stopped=True)
        self._add_run("archived run", "acme/web", "member")
        self._add_run("private archived run", "acme/web", "member", private=True, pull_request=77)
        self._add_run(history.BEYOND_THE_PLAN, "acme/docs", "member", seen_with=Right.NEVER)
        self._add_run("rival run", "rival/web", "rival", stopped=True)
        self._add_attached_run()
        self._add_run(
            "managed run", "acme/docs", "member", managed=True, kind="implement", agent="backend"
        )
        self._add_run(
            "private managed run", "acme/docs", "member", managed=True, kind="plan", private=True
        )
        self._add_run(chats.CHAT, "acme/docs", "member", managed=True, kind="chat")

    def _add_run(self, name, place, owner, *, stopped=False, seen_with=NOTHING, **fields):
        person, text = getattr(self.cast, owner), mark(name)
        model, cost = f"model-of-{name.replace(' ', '-')}", 731.19 + 10 * len(self.runs)
        recalled, worktree = mark(f"recall of {name}"), mark(f"worktree of {name}")
        is_managed = fields.pop("managed", False)
        start = partial(managed.start, self, person) if is_managed else person.start
        run = self.runs[name] = start(f"/repos/{place}", prompt=text, model=model, **fields)
        run.report(
            steps=[text],
            entries=[
                {"kind": "message", "text": text},
                {"kind": "tool_result", "tool": RECALL, "text": f"{recalled} {WORD}"},
                history.edit(text),
            ],
            diagnostics={"worktree": worktree},
            usage=[{"key": "first", "input": 100, "cost_usd": cost}],
        )
        person.post(f"{run.path}/messages", {"text": text})
        if stopped:
            person.post(f"{run.path}/stop")
        privacy = Right.OWNER | Right.CONTROL if fields.get("private") else seen_with
        ids = {"run": run["id"], "session": run["session"], "seq": 1}
        ids["colleague"] = f"{place.partition('/')[0]}-colleague"
        thing = self.add(
            "run", name, place, ids, owner=owner, seen_with=privacy, managed=is_managed
        )
        self.things["session"].append(thing)
        self.models[name] = model
        for marker in (run["id"], run["session"]):
            self.markers[marker] = (thing, NOTHING)
            if place.startswith("acme"):  # the journal holds ids, those of private runs too
                self.excused.add((marker, "admin", "GET /w/{workspace}/journal/"))
        for marker in (model, f"{cost:.2f}", recalled, worktree):
            self.markers[marker] = (thing, Right.MEMBERSHIP)
        history.count_in_usage(self, place, model, f"{cost:.2f}")

    def _add_attached_run(self):
        name, model = "attached run", "model-of-attached-run"
        run = self.runs[name] = attach(self.cast.member.agent, model=model)
        run.report(prompt=mark(name))
        ids = {"run": run["id"], "session": run["session"]}
        thing = self.add("run", name, "acme/web", ids, owner="member", open_to_teammates=False)
        self.models[name], self.markers[model] = model, (thing, Right.MEMBERSHIP)

    def _add_codes(self):
        """One that waits, for a project that all can see, and one that is approved."""
        cast, body = self.cast, {"machine_name": "laptop", "project": "acme/docs"}
        waiting, approved = (cast.anonymous.post("/device/code", body) for _ in range(2))
        cast.member.pages.post(f"/connect/{approved['user_code']}/", {"approve": ""})
        self.things["code"].append(Thing("a code", "acme/docs", {"code": waiting["user_code"]}))
        secret = {"device_code": approved["device_code"]}
        self.things["device_code"].append(Thing("an approved code", ids=secret))
        # Only one, since a member who names a project that they cannot find asks to create it.
        self.things["repository"].append(Thing("acme/web", "acme/web", {"repository": "acme/web"}))

    def _add_credentials(self):
        member = self.cast.member
        token, _ = create_token(actor=SYSTEM, user=member.user, name=mark("token"), kind="agent")
        self.add("token", "token", "", {"token": token.pk}, owner="member", seen_with=Right.OWNER)
        self.tokens |= {"agent": member.agent.token, "run": self.runs["web run"]["token"]}

    def _sign_in(self):
        for name in ("admin", "member", "reader", "outsider", "rival"):
            person = getattr(self.cast, name)
            person.user.set_password(PASSWORD)
            person.user.save()
            self.tokens[name], self.cookies[name] = person.token, cookie_of(person)
