"""The world's memories, notebooks, decisions, context and repositories."""

from tests.connector_calls import Mcp
from tests.everywhere.history import BEYOND_THE_PLAN
from tests.everywhere.rights import REVIEWERS, Right, Thing, mark

USES = {"acme/web": ["api", "docs"], "acme/docs": ["api", "web"]}


def add_what_runs_are_given(world):
    for project in world.things["project"]:
        _add_memory(world, f"{project.place} memory", project.place, pinned="docs" in project.place)
        _add_documents(world, project)
        _add_accepted_decision(world, project)
    for workspace in world.things["workspace"]:
        place = workspace.place
        memory = _add_memory(world, f"{place} memory", place, seen_with=Right.MEMBERSHIP)
        workspace.ids.update(memory.ids)
        for verdict in ("stale", "keep"):  # so that there is one to undo
            _review(world, memory, verdict=verdict)
    # Kept for now, so that the briefings of the runs in docs hold them.
    _add_memory(world, "restricted memory", "acme/docs", seen_with=REVIEWERS)
    _add_memory(world, "withdrawn memory", "acme/docs", seen_with=REVIEWERS)


def add_what_came_of_runs(world):
    _review(world, world.named("restricted memory"), verdict="restrict")
    _withdraw(world, world.named("withdrawn memory"))
    _add_what_was_learned(world)
    _add_proposals(world)
    _add_summaries_and_chat(world)
    for project in world.things["project"]:
        _add_review(world, project)
    for place in ("acme/docs", "rival/web"):
        _add_repository(world, world.named(place))


def _add_memory(world, name, place, *, pinned=False, **rules):
    parent = f"/repos/{place}" if "/" in place else f"/workspaces/{place}"
    memory = world.admin_of(place).remember(mark(name), parent, pinned=pinned)
    return world.add("memory", name, place, {"memory": memory["id"]}, **rules)


def _review(world, memory, **verdict):
    world.admin_of(memory.place).post(f"/memories/{memory.ids['memory']}/review", verdict)


def _withdraw(world, memory):
    """A correction quotes the words to the run that holds them, so members' agents see them."""
    docs = world.named(memory.place)
    world.markers[mark(memory.name)] = (docs, Right.MEMBERSHIP)
    reason = world.guard("reason to withdraw", docs)
    world.cast.member.post(f"/memories/{memory.ids['memory']}/withdraw", {"reason": reason})


def _add_documents(world, project):
    place, admin = project.place, world.admin_of(project.place)
    for text in (
        world.guard(f"former notebook of {place}", project, Right.INSIDER | Right.PERSON),
        world.guard(f"notebook of {place}", project),
    ):
        admin.call("PUT", f"/repos/{place}/notebook", {"text": text})
    context = {
        name: world.guard(f"{name} of {place}", project) for name in ("stack", "environments")
    }
    admin.call("PUT", f"/repos/{place}/context", context | {"uses": USES.get(place, [])})
    if project.ids["slug"] in USES["acme/web"]:  # a run is told the addresses of what it uses
        for part in ("briefing", "prompt"):
            world.excused.add((context["environments"], "run", f"GET /api/v1/runs/{{run}}/{part}"))


def _add_accepted_decision(world, project):
    place, name = project.place, f"decision of {project.place}"
    body = {"title": mark(name), "decision": "It is so.", "status": "accepted"}
    decision = world.admin_of(place).post(f"/repos/{place}/decisions", body)
    world.add("decision", name, place, {"decision": decision["id"]})


def _add_proposals(world):
    for name, run, place, seen_with in [
        ("proposal", "web run", "acme/web", Right.PERSON),
        ("private proposal", "private docs run", "acme/docs", Right.PERSON | Right.INSIDER),
    ]:
        body = {"title": mark(name), "decision": "It should be so."}
        proposed = world.runs[run].api.post(f"/repos/{place}/decisions", body)
        world.add("decision", name, place, {"decision": proposed["id"]}, seen_with=seen_with)
    Mcp(world.runs["web run"].api).call(
        "note_project", text=world.guard("suggested line", world.named("acme/web"), REVIEWERS)
    )


def _learn(world, run, name, **fields):
    """Its evidence is for reviewers, and as private as the run."""
    evidence = world.guard(f"evidence for {name}", world.named(run), REVIEWERS)
    learned = [{"text": mark(name), "evidence": evidence, **fields}]
    return {"memory": world.runs[run].report(learned=learned)["learned"][0]["id"]}


def _add_what_was_learned(world):
    ids = _learn(world, "web run", "candidate")
    world.add("memory", "candidate", "acme/web", ids, seen_with=REVIEWERS)

    ids = _learn(world, "web run", "first wording")
    reworded = world.add("memory", "reworded memory", "acme/web", ids)
    world.guard("first wording", reworded, REVIEWERS)
    _review(world, reworded, verdict="keep", text=mark(reworded.name))

    # These are seen more widely than the runs that they came from.
    ids = _learn(world, "private docs run", "private lesson")
    _review(world, world.add("memory", "private lesson", "acme/docs", ids), verdict="keep")
    ids = _learn(world, BEYOND_THE_PLAN, "old lesson")
    _review(world, world.add("memory", "old lesson", "acme/docs", ids), verdict="keep")
    ids = _learn(world, "api run", "shared lesson", scope="workspace")
    shared = world.add("memory", "shared lesson", "acme", ids, seen_with=Right.MEMBERSHIP)
    _review(world, shared, verdict="keep")


def _add_summaries_and_chat(world):
    member, web = world.cast.member, world.named("acme/web")
    member.start().report(status="done", summary=world.guard("summary", web, Right.MEMBERSHIP))

    hidden = Thing("hidden chat", "acme/web", owner="member", seen_with=Right.OWNER)
    text = world.guard("chat that was hidden later", hidden)
    chat = member.start(kind="chat", prompt=text)
    chat.report(status="done", summary=f"Answered: {text}")
    member.pages.post(f"{chat.session_path}/hide/")


def _add_review(world, project):
    place = project.place
    review = {
        "verdict": "request_changes",
        "text": world.guard(f"review in {place}", project),
        "corrections": [world.guard(f"correction in {place}", project, REVIEWERS)],
        "agent": f"{place.partition('/')[0]}-agent",
    }
    world.admin_of(place).post(f"/repos/{place}/pulls/{project.ids['pull']}/reviews", review)


def _add_repository(world, project):
    """One file's statement is kept and flagged, since what it names is gone. A README's waits."""
    place = project.place
    flagged = world.guard(f"flagged memory of {place}", project)
    statements = [
        {
            "origin": "instructions",
            "path": "AGENTS.md",
            "text": f"{flagged} Run `scripts/deploy.sh`.",
            "evidence": world.guard(f"file of {place}", project, REVIEWERS),
        },
        {
            "origin": "readme",
            "path": "README.md",
            "text": world.guard(f"readme of {place}", project, REVIEWERS),
        },
    ]
    reading = {
        "branch": world.guard(f"branch of {place}", project, Right.INSIDER),
        "commit": "a" * 40,
        "committed_at": "2020-01-01T00:00Z",
        "statements": statements,
        "paths": ["AGENTS.md", "README.md"],
        "former_paths": ["scripts/deploy.sh"],
    }
    outcome = world.admin_of(place).post(f"/repos/{place}/repository/sync", {"reading": reading})
    assert outcome["flagged"] == 1
