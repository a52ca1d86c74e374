"""What a commit comes to, before any database."""

import json

import pytest

from tests.cast import MADE_UP_KEY
from tests.memory.repository.origin import Link

RULES = "# Rules\n\n- Prices are in € cents\n- Never push to main\n"
PACKAGE = {
    "engines": {"node": ">=20"},
    "scripts": {"test": "vitest", "build": "vite build", "db:reset": "./reset"},
    "dependencies": {"react": "^19", "left-pad": "1", "ui": "github:acme/ui#v2", "x": "../x"},
    "devDependencies": {"typescript": "5", "kit": "git+ssh://git@example.com:acme/kit.git"},
}
PYPROJECT = """
[project]
requires-python = ">=3.11"
dependencies = ["Django>=5", "auth @ git+https://example.com/acme/auth.git@v1"]
[dependency-groups]
dev = ["pytest", { include-group = "lint" }]
[tool.ruff]
"""
GO_MOD = """module example.com/acme/web
go 1.22
require (
\tgithub.com/gin-gonic/gin v1.9.1
\texample.com/acme/lib/v2 v2.0.0
\texample.com/far/away v1.0.0 // indirect
)
"""


def texts(reading):
    return [statement.text for statement in reading.statements]


@pytest.mark.parametrize(
    "saved",
    [
        RULES.encode("utf-8-sig"),
        RULES.replace("\n", "\r\n"),
        RULES.replace("\n", "\r"),
        RULES.replace("\n", "\r\n").encode("utf-16"),
        RULES.replace("- ", "• "),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(origin, saved):
    found = [(each.line, each.text) for each in origin.read({"AGENTS.md": saved}).statements]
    assert found == [(3, "Prices are in € cents"), (4, "Never push to main")]


@pytest.mark.parametrize(
    ("path", "content", "cause"),
    [
        ("AGENTS.md", RULES.encode("cp1252"), "Line 3 is not UTF-8"),
        ("AGENTS.md", "- Use tabs".encode("utf-16-le"), "NUL"),
        ("AGENTS.md", "<<<<<<< ours\n- a\n=======\n- b\n>>>>>>> theirs\n", "merge conflict"),
        ("AGENTS.md", RULES * 100, "larger than the limit of 2 KB"),
        ("AGENTS.md", "-\n" * 600, "limit of 500 lines"),
        ("CLAUDE.md", Link("../outside.md"), "not a file of this branch"),
        ("CLAUDE.md", Link("CLAUDE.md"), "not a file of this branch"),
        ("package.json", '{"scripts": {},\n}', "line 2"),
        ("package.json", "[]", "not a JSON object"),
        ("pyproject.toml", "[project\n", "not valid TOML"),
        ("go.mod", "go 1.22\n", "no `module` line"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_a_file_that_cannot_be_read_is_named_with_the_cause(origin, path, content, cause):
    files = {path: content, "Cargo.toml": "[package]"}
    reading = origin.read(files, repository_file_bytes=2048, repository_file_lines=500)
    [skipped] = reading.skipped
    assert (skipped.path, skipped.line) == (path, None)
    assert cause in skipped.reason
    assert {statement.path for statement in reading.statements} == {"Cargo.toml"}


def test_a_statement_with_a_secret_is_skipped_and_counted(origin):
    reading = origin.read(
        {
            "AGENTS.md": f"- Use tabs\n- The key is {MADE_UP_KEY}\n",
            "package.json": json.dumps({"scripts": {"test": f"TOKEN={MADE_UP_KEY} jest"}}),
            f"keys/{MADE_UP_KEY}": "",
        }
    )
    assert texts(reading) == ["Run the tests with `npm test`.", "Use tabs"]
    assert [(each.path, each.line) for each in reading.skipped] == [("AGENTS.md", 2)]
    assert MADE_UP_KEY not in repr(reading)


def test_a_readme_gives_its_commands_and_rules_and_no_praise(origin):
    readme = """# Shop
[![CI](https://example.com/ci.svg)](https://example.com)

The shop you always wanted. Blazingly fast!
## Features
- You never wait for a page
## Setup
You need Docker 24 or later.

Seed the database:

    make seed
## License
You must keep this notice.
"""
    reading = origin.read({"README.md": readme})
    assert texts(reading) == ["You need Docker 24 or later.", "Seed the database: `make seed`"]
    assert {statement.origin for statement in reading.statements} == {"readme"}


@pytest.mark.parametrize(
    ("files", "statements", "stack", "uses"),
    [
        (
            {"package.json": json.dumps(PACKAGE), "pnpm-lock.yaml": ""},
            [
                "Use pnpm as the package manager: install with `pnpm install`.",
                "The project needs Node.js >=20.",
                "Run the tests with `pnpm test`.",
                "Build with `pnpm build`.",
            ],
            ["TypeScript", "Node.js >=20", "React"],
            ["github.com/acme/ui", "example.com/acme/kit"],
        ),
        (
            {"package.json": '{"engines": 1, "scripts": []}', "yarn.lock": "", "bun.lock": ""},
            [],
            ["JavaScript", "Node.js"],
            [],
        ),
        (
            {"pyproject.toml": PYPROJECT, "uv.lock": "", "requirements.txt": "django==5.2"},
            [
                "Use uv for Python dependencies: install with `uv sync`.",
                "The project needs Python >=3.11.",
                "Run the Python tests with `uv run pytest`.",
                "Lint the Python code with `uv run ruff check`.",
            ],
            ["Python >=3.11", "Django"],
            ["example.com/acme/auth"],
        ),
        (
            {"requirements.txt": "Flask==3\n# pytest\n-e git+https://example.com/acme/a#egg=a\n"},
            ["Install the Python dependencies with `pip install -r requirements.txt`."],
            ["Python", "Flask"],
            ["example.com/acme/a"],
        ),
        (
            {"Cargo.toml": '[workspace.dependencies]\naxum = {git = "https://example.com/a/b"}'},
            [
                "Build the Rust code with `cargo build --workspace`.",
                "Run the Rust tests with `cargo test --workspace`.",
            ],
            ["Rust", "Axum"],
            ["example.com/a/b"],
        ),
        (
            {"go.mod": GO_MOD, ".gitmodules": '[submodule "ui"]\n\turl = ../ui.git\n'},
            [
                "Build the Go code with `go build ./...`.",
                "Run the Go tests with `go test ./...`.",
                "The project needs Go 1.22 or later.",
            ],
            ["Go 1.22", "Gin"],
            ["github.com/gin-gonic/gin", "example.com/acme/lib", "example.com/acme/ui"],
        ),
    ],
    ids=["pnpm", "odd package.json", "uv", "pip", "cargo", "go"],
)
def test_a_manifest_gives_a_few_statements(origin, files, statements, stack, uses):
    reading = origin.read(files)
    assert texts(reading) == statements
    assert (reading.surroundings.stack, reading.surroundings.uses) == (stack, uses)


@pytest.mark.parametrize("place", [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"])
def test_owners_come_from_codeowners(origin, place):
    reading = origin.read({place: "# ask @nobody\n*   @acme/web\n/pay/ @dev # money\n/free/\n"})
    assert reading.surroundings.owners == ["* @acme/web", "/pay/ @dev"]


def test_environments_come_from_workflows_and_documents(origin):
    workflow = "deploy:\n  environment:\n    name: production\n    url: https://shop.example.com\n"
    readme = (
        "- **Staging**: https://staging.example.com.\n"
        "- Demo: https://me:hunter2@demo.example.com\n"
        "- For development tips see https://blog.example.com\n"
    )
    reading = origin.read({".github/workflows/deploy.yml": workflow, "README.md": readme})
    assert reading.surroundings.environments == [
        "production https://shop.example.com",
        "staging https://staging.example.com",
    ]


@pytest.mark.parametrize(
    ("files", "claude", "codex", "gemini"),
    [
        ({}, ["AGENTS.md"], ["AGENTS.md"], []),
        ({"CLAUDE.md": "- Use tabs"}, ["CLAUDE.md"], ["AGENTS.md"], []),
        ({"CLAUDE.md": "Not `@AGENTS.md`"}, ["CLAUDE.md"], ["AGENTS.md"], []),
        ({"CLAUDE.md": "See @AGENTS.md."}, ["AGENTS.md", "CLAUDE.md"], ["AGENTS.md"], []),
        ({"CLAUDE.md": Link("AGENTS.md")}, ["AGENTS.md"], ["AGENTS.md"], []),
        ({"AGENTS.override.md": "- Use tabs"}, ["AGENTS.md"], [], []),
        (
            {".gemini/settings.json": '// ours\n{"context": {"fileName": ["AGENTS.md"]}}'},
            *[["AGENTS.md"]] * 3,
        ),
    ],
)
def test_each_harness_is_known_to_load_its_own_files(origin, files, claude, codex, gemini):
    reading = origin.read({"AGENTS.md": RULES} | files)
    assert reading.read_by == {"claude": claude, "codex": codex, "gemini": gemini}
    assert texts(reading).count("Never push to main") == 1


def test_an_imported_file_is_read_but_a_readme_stays_a_readme(origin):
    files = {"docs/git.md": "- Squash merges", "README.md": "Run `make` first."}
    reading = origin.read(files | {"CLAUDE.md": "@README.md @docs/git.md"})
    found = [(each.path, each.origin) for each in reading.statements]
    assert found == [("docs/git.md", "instructions"), ("README.md", "readme")]


def test_only_recent_commits_are_searched_for_what_has_left(origin):
    origin.read({"old": "1", "new": "2"})
    origin.read({"old": None})
    assert origin.read({"new": None}, repository_commits=1).former_paths == ["new"]
