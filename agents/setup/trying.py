"""What a worker does for the Test button."""

import logging
import time
from concurrent.futures import Future
from typing import TypeVar

from django.conf import settings
from django.utils import timezone

from agents.acp.errors import AgentError, NeedsKey
from agents.acp.presets import PRESETS
from agents.models import Trial
from agents.models.trials import LONGEST_WAIT
from agents.sandbox import SandboxError
from agents.setup import harnesses
from agents.worker.launching import prepared_sandbox, talking
from sessions.transcripts.cleaning import clean_label
from workspaces.access import require_workspace_admin
from workspaces.actor import Actor
from workspaces.environment import environment_for
from workspaces.errors import Refusal
from workspaces.text.masks import masker

PROMPT = "This is a test of the connection. Use no tools, and answer with the one word: ready"
REPLY_CHARS = 500
FAILURE_CHARS = 3_000
MOST_MODELS = 500

Result = TypeVar("Result")

logger = logging.getLogger(__name__)


def carry_out(trial_id: int) -> None:
    """A test that was taken already, or that its page has given up on, starts nothing."""
    row, now = Trial.objects.filter(pk=trial_id), timezone.now()
    waiting = row.filter(started_at=None, queued_at__gte=now - LONGEST_WAIT)
    if not waiting.update(started_at=now) or not (trial := row.first()):
        return
    failure = ""
    try:
        _converse(trial)
    except NeedsKey as error:
        keys = PRESETS[trial.agent.harness].keys if trial.agent.harness else ()
        failure = f"{error} (Name the secret {' or '.join(keys)}.)" if keys else str(error)
    except (AgentError, SandboxError, Refusal) as error:
        failure = str(error)
    except Exception:
        logger.exception("An agent's test failed.")
        failure = "Watchkeep itself failed. The server's log has the cause."
    row.update(ended_at=timezone.now(), failure=clean_label(failure, limit=FAILURE_CHARS))


def _converse(trial: Trial) -> None:
    """What is learned is stored at once, so the page has it even if the prompt fails."""
    agent, row = trial.agent, Trial.objects.filter(pk=trial.pk)
    require_workspace_admin(Actor(trial.user), agent.workspace)
    row.update(tested=agent.launch_settings)
    if agent.harness and harnesses.is_missing(agent.harness):
        raise AgentError(harnesses.advice(agent.harness))
    environment = environment_for(workspace=agent.workspace, project=trial.project, user=trial.user)
    mask = masker(environment.secrets)
    deadline = time.monotonic() + settings.LIMITS.test_seconds
    with (
        prepared_sandbox(environment.values) as sandbox,
        talking(sandbox, agent, model=agent.model, prefix="test", mask=mask) as launched,
    ):
        greeting = _result(
            launched.conversation.open(cwd=sandbox.inner_repo, mcp=None, model=agent.model),
            deadline=deadline,
            advice="See that its command speaks ACP, which many programs do only with a flag.",
        )
        row.update(
            program=greeting.name,
            version=greeting.version,
            model=greeting.model,
            models_offered=greeting.models[:MOST_MODELS],
            steers=greeting.steers,
        )
        turn = _result(
            launched.conversation.prompt(PROMPT),
            deadline=deadline,
            advice="See that its key is right, and that the server can reach its provider.",
        )
    row.update(reply=clean_label(turn.reply, limit=REPLY_CHARS))
    if turn.stop_reason != "end_turn" or not turn.reply:
        how = f"with {turn.stop_reason}" if turn.reply else "without a reply"
        raise AgentError(f"The agent ended its turn {how}. Check its model and its key.")


def _result(future: Future[Result], *, deadline: float, advice: str) -> Result:
    try:
        return future.result(timeout=deadline - time.monotonic())
    except TimeoutError:
        cap = settings.LIMITS.test_seconds
        raise AgentError(f"The agent did not answer within {cap} seconds. {advice}") from None
