"""A workspace after random work on its notes, and what each reader must never be shown.

It reads a note's ties from its path and its text by itself, without the product's rules.
"""

import random
import re
from contextlib import suppress
from itertools import count
from typing import NamedTuple

from memory.models import Note
from memory.notes.moving import move_folder, move_note
from memory.notes.writing import restore_note
from tests.memory.notes.steps import do, write
from workspaces.actions.members import set_grant
from workspaces.actor import SYSTEM
from workspaces.errors import Refusal
from workspaces.roles import ProjectRole

PROJECTS, CLIENTS, ROLES = ["web", "api", "docs"], ["Globex", "Initech"], ["server", "design"]
AGENTS = ["backend", "chief"]
TOPS = [
    *["Standards", "Decisions", "Drafts"] * 2,
    *(f"Projects/{slug}" for slug in PROJECTS),
    *(f"Clients/{client}" for client in CLIENTS),
    *(f"Agents/{agent}" for agent in AGENTS),
]
MARK = re.compile(r"mark\d+x")


class Ties(NamedTuple):
    project: str
    client: str


def ties_of(note):
    def named(name, root):
        found = re.search(rf"^{name}: (\w+)", note.text, re.MULTILINE)
        found = found or re.match(rf"{root}/(\w+)/", note.path)
        return found[1] if found else ""

    return Ties(named("project", "Projects"), named("client", "Clients"))


class Tangle:
    def __init__(self, cast, *, seed):
        self.cast, self.chance, self.numbers = cast, random.Random(seed), count()
        self.marks = {}  # each text has its own, with the ties under which it was written
        self.runs = []  # each with its project
        self.lines = {}  # the marks of what they learned, with the project
        self.clients = {slug: self.chance.choice(["", *CLIENTS]) for slug in PROJECTS}
        self.readable = {cast.admin: {*PROJECTS}, cast.member: {*PROJECTS}, cast.rival: {"docs"}}
        self.readable |= {cast.reader: {"web", "docs"}, cast.outsider: {"web", "docs"}}
        if self.chance.random() < 0.5:  # the other private project instead
            for project, role in ((cast.web, ProjectRole.NONE), (cast.api, ProjectRole.WRITE)):
                set_grant(actor=SYSTEM, project=project, user=cast.reader.user, role=role)
            self.readable[cast.reader] = {"api", "docs"}
        for slug, client in self.clients.items():
            cast.acme.projects.filter(slug=slug).update(client=client)
        cast.acme.agents.create(name="chief", is_lead=True, role="design")
        cast.acme.agents.filter(name="backend").update(role="server")
        cast.acme.memory_policy = "trusting"
        cast.acme.save()

    def work(self, steps):
        for _ in range(5):
            self.create()
        kinds = [self.create, self.edit, self.move, self.move_folder, self.restore, self.run]
        for step in self.chance.choices(kinds, [4, 2, 4, 1, 4, 1], k=steps):
            with suppress(Refusal):
                step()

    def create(self):
        path = f"{self.folder()}/note{next(self.numbers)}x"
        self.write(self.cast.member, path, **self.properties(path))

    def edit(self):
        path = self.note().path
        self.write(self.cast.member, path, **self.properties(path))

    def move(self):
        note = self.note()
        do(move_note, self.cast.member, path=note.path, to=f"{self.folder_for(note)}/{note.name}")

    def move_folder(self):
        note = self.note()
        path = note.path.rpartition("/")[0]
        do(move_folder, self.cast.member, path=path, to=self.folder_for(note))

    def restore(self):
        note = self.chance.choice([n for n in self.notes() if n.version > 1] or self.notes())
        number = self.chance.randint(1, max(1, note.version - 1))
        restore_note(actor=self.cast.member.actor, note=note, number=number, version=note.version)

    def run(self, slug=None):
        """It writes a note and learns a line, which belong to its project."""
        slug, agent = slug or self.chance.choice(PROJECTS), self.chance.choice(AGENTS)
        run = self.cast.member.start(f"/repos/acme/{slug}", agent=agent)
        self.runs.append((run, slug))
        self.lines[line := self.mark(Ties(slug, ""))] = slug
        run.report(learned=[{"text": f"Mind {line}"}])
        folder = "Standards" if agent == "chief" else "Agents/backend"
        path = f"{folder}/folder{next(self.numbers)}x/note{next(self.numbers)}x"
        write(run, path, f"Mind {self.mark(Ties(slug, ''))}")

    def write(self, caller, path, **properties):
        mark, notes = self.mark(None), self.notes()
        linked = self.chance.sample(notes, min(3, len(notes)))
        text = " ".join([f"Mind {mark} #tag-{mark}", *(f"[[{note.name}]]" for note in linked)])
        self.marks[mark] = ties_of(write(caller, path, text, **properties))

    def mark(self, ties):
        self.marks[mark := f"mark{next(self.numbers)}x"] = ties
        return mark

    def folder(self):
        return f"{self.chance.choice(TOPS)}/folder{next(self.numbers)}x"

    def folder_for(self, note):
        """Not from one client's folder to another's, which hands a note over on purpose."""
        folder = self.folder()
        is_a_handover = folder.startswith("Clients/") and note.path.startswith("Clients/")
        return self.folder_for(note) if is_a_handover else folder

    def properties(self, path):
        choices = {"project": PROJECTS, "client": CLIENTS, "roles": ROLES}
        odds = {"project": 0.4, "client": 0.2, "roles": 0.7}
        return {
            name: self.chance.choice(values)
            for name, values in choices.items()
            if self.chance.random() < odds[name] and not path.lower().startswith(name)
        }

    def notes(self):
        return list(Note.objects.filter(name_key__startswith="note").order_by("key"))

    def note(self):
        return self.chance.choice(self.notes())

    def marks_outside(self, allows):
        return {mark for mark, ties in self.marks.items() if ties and not allows(ties)}

    def secrets(self, allows):
        """Words that only notes with other ties hold: their marks, and the folders that they are
        in. Their names are no secret, since other notes' text links to them."""
        words = self.marks_outside(allows)
        for note in self.notes():
            if not allows(ties_of(note)):
                words |= {*MARK.findall(note.text), note.path.split("/")[-2]}
        return words
