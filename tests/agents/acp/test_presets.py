import subprocess
import sys
import tomllib

import pytest

from agents.acp.errors import AgentError
from agents.acp.presets import PRESETS, launch


def test_a_models_name_stays_a_name(tmp_path):
    model = '--x"\nsandbox_mode = "y'

    arguments, _ = launch(PRESETS["gemini"], model=model, environment={}, home=tmp_path)
    launch(PRESETS["codex"], model=model, environment={}, home=tmp_path)

    assert arguments == [f"--model={model}"]
    assert tomllib.loads((tmp_path / ".codex/config.toml").read_text())["model"] == model


def test_a_variable_that_people_set_is_left_alone(tmp_path):
    _, more = launch(PRESETS["codex"], model="", environment={"NO_BROWSER": ""}, home=tmp_path)

    assert more == {"INITIAL_AGENT_MODE": "agent-full-access"}


@pytest.mark.parametrize("name", PRESETS)
def test_settings_are_not_written_through_a_link(name, tmp_path):
    home, elsewhere = tmp_path / "home", tmp_path / "elsewhere"
    home.mkdir()
    elsewhere.mkdir()
    for folder in (".gemini", ".config", ".codex", ".claude"):
        (home / folder).symlink_to(elsewhere)

    with pytest.raises(AgentError, match="behind a link"):
        launch(PRESETS[name], model="", environment={}, home=home)

    assert list(elsewhere.iterdir()) == []


def test_the_presets_load_without_the_slow_library():
    code = "import sys, agents.acp.presets; print({'acp', 'django'} & sys.modules.keys())"

    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
