"""Short ways to act on notes, through their actions."""

from memory.models import Memory, Note
from memory.notes.writing import write_note
from workspaces.actor import Actor
from workspaces.credentials import digest
from workspaces.models import Token, Workspace


def actor_of(caller):
    """A person of the cast, or a run that one has started."""
    if not isinstance(caller, dict):
        return caller.actor
    token = Token.objects.get(digest=digest(caller["token"]))
    return Actor(token.user, token)


def do(action, caller, **arguments):
    workspace = Workspace.objects.get(slug="acme")
    return action(actor=actor_of(caller), workspace=workspace, **arguments)


def write(caller, path, text="Words.", **properties):
    """Over whatever is there."""
    front = "".join(f"{name}: {value}\n" for name, value in properties.items())
    version = Note.objects.filter(path=path).values_list("version", flat=True).first()
    text = f"---\n{front}---\n{text}" if front else text
    return do(write_note, caller, path=path, text=text, version=version)


def learn(cast, text, *, project="/repos/acme/web", agent="backend", **more):
    run = cast.member.start(project, agent=agent, task="WEB-7")
    [learned] = run.report(learned=[{"text": text, **more}])["learned"]
    cast.member.post(f"/memories/{learned['id']}/review", {"verdict": "keep"})
    return Memory.objects.get(pk=learned["id"])


def stored(path):
    return Note.objects.get(workspace__slug="acme", path=path)


def seen_by(caller):
    return set(Note.objects.visible_to(actor_of(caller)).values_list("path", flat=True))
