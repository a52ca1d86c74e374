"""Which of the presets this server can start."""

import shutil

from django.conf import settings

from agents.acp.presets import PRESETS


def is_installed(preset: str) -> bool:
    command = settings.HARNESS_COMMANDS.get(preset) or PRESETS[preset].command
    return shutil.which(command[0]) is not None


def advice(preset: str) -> str:
    *others, last = PRESETS[preset].keys
    needs = f"Needs the secret {' or '.join(filter(None, [', '.join(others), last]))}."
    if is_installed(preset):
        return f"Installed. {needs}"
    if preset in settings.HARNESS_COMMANDS:
        return f"Not installed: WATCHKEEP_HARNESS_{preset.upper()} names no program. {needs}"
    return f"Not installed: the operator runs `{PRESETS[preset].install}`. {needs}"
