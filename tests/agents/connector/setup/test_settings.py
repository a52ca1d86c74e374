"""Adding and removing the entries, in files as people really keep them."""

import json
import os
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.connector.hook.harnesses import HARNESSES
from agents.connector.setup.harnesses import known_harnesses
from agents.connector.setup.settings import json_entries
from agents.connector.setup.settings.adding import add_entries
from agents.connector.setup.settings.json_spans import parse
from agents.connector.setup.settings.removing import remove_entries
from agents.connector.terminal.failures import Failure

PROGRAM = "/opt/my tools/watchkeep"
GEMINI, CODEX = ".gemini/settings.json", ".codex/config.toml"
COMMENTED = """\
// Ada's réglages
{
    "theme": "dark", /* "hooks": { */
    "hooks": {
        "AfterTool": [
            {"hooks": [{"type": "command", "command": "lint // all"}]} // keep this
        ],
        "BeforeTool": [ ]
    },
    "apiKey": "hunter2" // the last one
}
"""
JSON_FILES = [
    *(COMMENTED, "\ufeff" + COMMENTED.replace("\n", "\r\n"), COMMENTED.replace("    ", "\t")),
    *("", "\n", "// soon", "{}", "{ }\n", "{\n}\n", "{ /* none */ }", "{ // none\n}"),
    *('{"a":1}', '{"hooks":{},"mcpServers":{}}', '{"hooks": {}, "hooks": {"AfterTool": []}}'),
    '{"mcpServers": {"db": {"command": "db"}}\n, "big": 1e999}',
]
TOML = '# mine\nmodel = "gpt"  # for now\n\n[mcp_servers.db]\ncommand = "db"\n\n[tui]\n# none\n'
TOML_FILES = [
    *(TOML, "\ufeff" + TOML.replace("\n", "\r\n"), TOML.rstrip(), "", "\n", "[mcp_servers]\n"),
    *('mcp_servers.db.command = "db"\n', 'mcp_servers = {db = {command = "db"}}\n'),
]


def add(*names, program=PROGRAM):
    for name in names or known_harnesses():
        add_entries(harness=known_harnesses()[name], program=program)


def settings_of(laptop):
    return {
        path: each for path, each in laptop.snapshot().items() if ".watchkeep" not in path.parts
    }


def read(path):
    text = path.read_text("utf-8-sig")
    return tomllib.loads(text) if path.suffix == ".toml" else parse(text)


@pytest.mark.parametrize(
    ("name", "text"),
    [*((GEMINI, text) for text in JSON_FILES), *((CODEX, text) for text in TOML_FILES)],
)
def test_adding_twice_and_removing_gives_the_original_bytes(laptop, name, text):
    path = laptop.write(name, text)
    before = settings_of(laptop)
    add()
    once = settings_of(laptop)
    servers = read(path)["mcpServers" if name == GEMINI else "mcp_servers"]
    assert servers["watchkeep"] == {"command": PROGRAM, "args": ["mcp"]}
    add()
    assert settings_of(laptop) == once
    remove_entries()
    assert settings_of(laptop) == before


VALUES = st.recursive(
    st.none() | st.integers() | st.text('/*",{}\\é\n '),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text("ab"), inner, max_size=2),
    max_leaves=4,
)
SETTINGS = st.fixed_dictionaries(
    {},
    optional={
        "hooks": st.dictionaries(st.sampled_from(["Stop", "Other"]), st.lists(VALUES, max_size=2)),
        "mcpServers": st.dictionaries(st.text("ab"), VALUES, max_size=2),
        "other": VALUES,
    },
)


@given(SETTINGS, st.sampled_from([None, 0, 2, "\t"]), st.sampled_from(["\n", "\r\n", " // a,}\n"]))
def test_any_layout_comes_back_unchanged(settings, indent, line_end):
    harness = known_harnesses()["claude"]
    original = json.dumps(settings, indent=indent).replace("\n", line_end)
    text = json_entries.with_hooks(original, harness=harness, program=PROGRAM)
    text = json_entries.with_server(text, program=PROGRAM)
    assert len(json_entries.entries(text)) == len(harness.timeouts) + 1
    were_empty = json_entries.empty_containers(original, harness=harness)
    assert json_entries.without_entries(text, were_empty=were_empty) == original


def test_additions_follow_the_files_indentation_and_line_ends(laptop):
    path = laptop.write(GEMINI, '{\r\n\t"theme": "dark"\r\n}\r\n')
    add("gemini")
    expected = json.dumps(read(path), indent="\t") + "\n"
    assert path.read_bytes() == expected.replace("\n", "\r\n").encode()


def test_each_harness_gets_the_quoted_command_with_a_timeout_in_its_own_unit(laptop):
    add()
    for name, event, timeout in [
        ("claude", "PreToolUse", 10),
        ("codex", "Interrupt", 3),
        ("codex", "SessionEnd", 3),
        ("gemini", "BeforeTool", 10_000),
    ]:
        hook = {"type": "command", "command": f"'{PROGRAM}' hook {name}", "timeout": timeout}
        assert read(known_harnesses()[name].hooks_file)["hooks"][event] == [{"hooks": [hook]}]


def test_every_event_that_is_registered_means_something_to_the_hook():
    for name, harness in known_harnesses().items():
        assert harness.timeouts.keys() <= HARNESSES[name].moments.keys()


def test_a_moved_program_replaces_the_old_line(laptop):
    laptop.write(CODEX, TOML)
    before = settings_of(laptop)
    add()
    expected = settings_of(laptop)
    add(program="/old/watchkeep")
    assert b"my tools" not in b"".join(each or b"" for _, each in settings_of(laptop).values())
    add()
    assert settings_of(laptop) == expected
    remove_entries()
    assert settings_of(laptop) == before


def test_what_a_harness_saved_in_between_survives(laptop):
    add("claude")
    path = laptop.home / ".claude/settings.json"
    settings = read(path) | {"model": "opus"}
    theirs = {"type": "command", "command": "say done"}
    settings["hooks"]["Stop"][0]["hooks"].append(theirs)
    path.write_text(json.dumps(settings, sort_keys=True))
    remove_entries()
    assert read(path) == {"hooks": {"Stop": [{"hooks": [theirs]}]}, "model": "opus"}


def test_a_comment_above_an_entry_does_not_swallow_what_follows_it(laptop):
    path = laptop.write(
        GEMINI, '{"mcpServers": { // mine\n"watchkeep": {"command": "watchkeep", "args": ["mcp"]}}}'
    )
    remove_entries()
    assert path.read_text() == '{"mcpServers": { // mine\n}}'


@pytest.mark.parametrize(
    "addition", ["", "enabled = true\n", '[mcp_servers.watchkeep.tools.recall]\nmode = "auto"\n']
)
def test_what_codex_saved_in_between_survives(laptop, addition):
    path = laptop.write(CODEX, TOML)
    add("codex")
    trust = '\n[projects."/web"]\ntrust_level = "trusted"\n'
    path.write_text(path.read_text() + addition + trust)
    remove_entries()
    assert path.read_text().split() == (TOML + trust).split()


def test_a_server_of_our_name_that_the_person_set_up_is_left_alone(laptop):
    theirs = {"watchkeep": {"httpUrl": "https://watchkeep.example.com/mcp"}}
    path = laptop.write(GEMINI, json.dumps({"mcpServers": theirs}))
    add("gemini")
    assert read(path)["mcpServers"] == theirs
    remove_entries()
    assert read(path) == {"mcpServers": theirs}


def test_a_symlink_stays_a_symlink_and_its_file_keeps_its_mode(laptop):
    real = laptop.write("dotfiles/gemini.json", "{}\n")
    real.chmod(0o640)
    link = laptop.enter(laptop.home / ".gemini") / "settings.json"
    link.symlink_to(real)
    add("gemini")
    assert link.is_symlink()
    assert ("hooks" in read(real), real.stat().st_mode & 0o777) == (True, 0o640)


def test_moved_settings_folders_are_used_and_remembered(laptop):
    variables = {"CLAUDE_CONFIG_DIR": "a/b", "CODEX_HOME": "c", "GEMINI_CLI_HOME": "d"}
    os.environ |= {name: str(laptop.home / folder) for name, folder in variables.items()}
    add()
    made = {str(path.relative_to(laptop.home)) for path in settings_of(laptop) if path.is_file()}
    assert made == {
        *("a/b/settings.json", "a/b/.claude.json", "c/hooks.json", "c/config.toml"),
        "d/.gemini/settings.json",
    }
    for name in variables:
        del os.environ[name]
    remove_entries()
    assert settings_of(laptop) == {}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (GEMINI, '{\n  "a": 1,\n}', "a comma comes before this closing bracket"),
        (GEMINI, '{\n  "a": 1\n  "b": 2}', "line 3, column 3"),
        (GEMINI, "[]", "does not hold a JSON object"),
        (GEMINI, '{"hooks": []}', '"hooks" should be an object'),
        (GEMINI, '{"hooks": {"AfterTool": null}}', '"AfterTool" should be a list'),
        (GEMINI, "{}".encode("utf-16"), "not saved as UTF-8"),
        (CODEX, "model = gpt\n", "line 1, column 9"),
        (CODEX, "mcp_servers = 3\n", "should be a table"),
    ],
)
def test_a_file_that_cannot_be_parsed_is_refused_with_the_cause(laptop, name, content, cause):
    laptop.write(name, content)
    before = laptop.snapshot()
    with pytest.raises(Failure, match=f"~/{name} cannot be used: .*{cause}"):
        add("gemini" if name == GEMINI else "codex")
    assert laptop.snapshot() == before
