"""Which of the presets this server can start."""

import shutil

from django.conf import settings

from agents.acp.presets import PRESETS


def is_missing(preset: str) -> bool:
    command = settings.HARNESS_COMMANDS.get(preset) or PRESETS[preset].command
    return settings.RUNS_ARE_HERE and shutil.which(command[0]) is None


def advice(preset: str) -> str:
    *others, last = PRESETS[preset].keys
    needs = f"Needs the secret {' or '.join(filter(None, [', '.join(others), last]))}."
    if not is_missing(preset):
        return f"Installed. {needs}" if settings.RUNS_ARE_HERE else needs
    if preset in settings.HARNESS_COMMANDS:
        return f"Not installed: WATCHKEEP_HARNESS_{preset.upper()} names no program. {needs}"
    return f"Not installed: the operator runs `{PRESETS[preset].install}`. {needs}"
