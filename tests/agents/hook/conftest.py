"""Each hook is the real command, with a new HOME and a clean environment, against a real server."""

import json
import os
import subprocess
import uuid

import pytest

from agents.connector import home
from tests.server import TEAM, WATCHKEEP, eventually, installation

NAMES = {
    "claude": ("UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "Bash", "Write"),
    "codex": ("UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "Bash", "apply_patch"),
    "gemini": (
        "BeforeAgent",
        "BeforeTool",
        "AfterTool",
        "AfterAgent",
        "run_shell_command",
        "write_file",
    ),
}


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    with installation(tmp_path_factory.mktemp("server")) as made:
        made.serve()
        made.tokens, _ = made.provision(TEAM)
        made.dev, made.owner = made.api(made.tokens["dev"]), made.api(made.tokens["owner"])
        yield made


class Laptop:
    """A machine with one enrolled repository, on which a harness has one session."""

    def __init__(self, folder, server, harness):
        self.server, self.harness, self.session_id = server, harness, str(uuid.uuid4())
        self.home, self.repository = folder / "home", folder / "web"
        self.transcript = folder / f"{self.session_id}.jsonl"
        self.environment = {"HOME": str(self.home), "PATH": os.defpath, "GIT_CONFIG_NOSYSTEM": "1"}
        self.program = [WATCHKEEP, "hook", harness]
        self.repository.mkdir()
        self.git("init", "--initial-branch", "main")
        self.git("remote", "add", "origin", "git@example.com:acme/web.git")
        self.enrol()

    def enrol(self, *, url=None, token=None, allow_messages=True):
        url = url or self.server.url
        config = {
            "allow_messages": allow_messages,
            "servers": {url: {"token": token or self.server.tokens["laptop"], "user": "dev"}},
            "repositories": [
                {"url": url, "project": "acme/web", "remote": "example.com/acme/web", "folder": ""}
            ],
        }
        (self.home / ".watchkeep").mkdir(parents=True, exist_ok=True)
        (self.home / ".watchkeep" / "config.json").write_text(json.dumps(config))

    def git(self, *arguments):
        command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", *arguments]
        return self.execute(command, check=True).stdout.strip()

    def execute(self, command, **options):
        return subprocess.run(
            command,
            cwd=self.repository,
            env=self.environment,
            capture_output=True,
            text=True,
            timeout=60,
            **options,
        )

    def hook(self, name, **fields):
        event = {
            "hook_event_name": name,
            "session_id": self.session_id,
            "transcript_path": str(self.transcript),
            "cwd": str(self.repository),
        }
        done = self.execute(self.program, input=json.dumps(event | fields))
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout or "{}")

    def start(self, source="startup"):
        return self.hook("SessionStart", source=source)

    def prompt(self, text="Fix the cart"):
        return self.hook(NAMES[self.harness][0], prompt=text)

    def before(self, command="make test", **fields):
        return self._tool(1, command, fields)

    def after(self, command="make test", **fields):
        return self._tool(2, command, fields)

    def edit(self):
        return self.after(tool_name=NAMES[self.harness][5], tool_input={"file_path": "cart.py"})

    def turn_end(self, **fields):
        return self.hook(NAMES[self.harness][3], **fields)

    def end(self):
        return self.hook("SessionEnd")

    def _tool(self, which, command, fields):
        names = NAMES[self.harness]
        return self.hook(
            names[which], **{"tool_name": names[4], "tool_input": {"command": command}} | fields
        )

    @property
    def sessions(self):
        key = f"{self.harness}:{self.session_id}"
        return [
            s for s in self.server.dev.list("/repos/acme/web/sessions?limit=200") if s["key"] == key
        ]

    @property
    def runs(self):
        ids = [session["id"] for session in self.sessions]
        runs = self.server.dev.list("/repos/acme/web/runs?limit=200")
        return sorted(
            (run for run in runs if run["session"] in ids), key=lambda run: run["started_at"]
        )

    @property
    def run_path(self):
        return f"/runs/{self.runs[-1]['id']}"

    def steps(self):
        return self.server.dev.list(f"{self.run_path}/steps", "text")

    def entries(self, field="text"):
        return self.server.dev.list(f"/sessions/{self.sessions[0]['id']}/entries", field)

    def queued(self):
        return sorted(self.home.glob(".watchkeep/sessions/*/*/*.json"))

    def settle(self):
        """Wait until no background process of this machine is left."""

        def is_free(file):
            with home.Lock(str(file), wait=False) as held:
                return held

        for name in ("next.lock", "work.lock"):
            for file in self.home.glob(f".watchkeep/sessions/*/{name}"):
                eventually(lambda file=file: is_free(file), seconds=120)


@pytest.fixture
def laptop(request, server, tmp_path):
    return Laptop(tmp_path, server, getattr(request, "param", "claude"))


every_harness = pytest.mark.parametrize("laptop", NAMES, indirect=True)


def context(reply):
    return reply.get("hookSpecificOutput", {}).get("additionalContext", "")
