"""One adapter for each harness: what its events mean, and how it is stopped."""

import json

from agents.connector.hook.events import Event, Moment
from agents.connector.hook.injection import is_ours

Reply = dict[str, object]


class Harness:
    name: str
    moments: dict[str, str]
    folder_variable = ""  # holds the folder in which it was started
    most_bytes = 9_500  # of injected text; past 10,000, Claude Code and Codex cut it unseen
    unmarked_subagents = ""  # a tool during which the events are a subagent's, and do not say so

    def moment_of(self, event: Event) -> str:
        return self.moments.get(event.name, "")

    def takes_text(self, event: Event) -> bool:
        """Whether what is injected after this tool reaches the agent."""
        return True

    def inject(self, event: Event, text: str) -> Reply:
        return {"hookSpecificOutput": {"hookEventName": event.name, "additionalContext": text}}

    def takes_follow_up(self, event: Event) -> bool:
        """Not after an interruption or a failure, and not after one follow-up already."""
        return event.name in ("Stop", "AfterAgent") and not event.payload.get("stop_hook_active")

    def follow_up(self, text: str) -> Reply:
        return {"decision": "block", "reason": text}

    def can_halt(self, event: Event) -> bool:
        return True

    def stop(self, event: Event, reason: str) -> Reply:
        # A halt alone would let this one tool run.
        denial = self.deny(event, reason) if event.moment == Moment.BEFORE_TOOL else {}
        if self.can_halt(event):
            return denial | {"continue": False, "stopReason": reason}
        return denial or self.inject(event, reason)

    def deny(self, event: Event, reason: str) -> Reply:
        decision = {"permissionDecision": "deny", "permissionDecisionReason": reason}
        return {"hookSpecificOutput": {"hookEventName": event.name, **decision}}


class ClaudeCode(Harness):
    name = "claude"
    folder_variable = "CLAUDE_PROJECT_DIR"
    # The other notifications tell of an answer, a sign-in, a plugin or another session.
    asking = (
        "",
        "permission_prompt",
        "idle_prompt",
        "elicitation_dialog",
        "elicitation_url_dialog",
    )
    moments = {
        "SessionStart": Moment.START,
        "UserPromptSubmit": Moment.PROMPT,
        "PreToolUse": Moment.BEFORE_TOOL,
        "PermissionRequest": Moment.PERMISSION,
        "Notification": Moment.PERMISSION,
        "PostToolUse": Moment.AFTER_TOOL,
        "PostToolUseFailure": Moment.AFTER_TOOL,
        "PostToolBatch": Moment.AFTER_TOOL,  # for those who add it: `connect` does not
        "Interrupt": Moment.TURN_END,
        "StopFailure": Moment.TURN_END,
        "Stop": Moment.TURN_END,
        "SessionEnd": Moment.END,
    }

    def moment_of(self, event: Event) -> str:
        is_mere_news = event.text("notification_type") not in self.asking
        return "" if is_mere_news else super().moment_of(event)

    def can_halt(self, event: Event) -> bool:
        return event.name != "PostToolUseFailure"


class Codex(Harness):
    name = "codex"
    moments = {
        "SessionStart": Moment.START,
        "UserPromptSubmit": Moment.PROMPT,
        "PreToolUse": Moment.BEFORE_TOOL,
        "PermissionRequest": Moment.PERMISSION,
        "PostToolUse": Moment.AFTER_TOOL,
        "Interrupt": Moment.TURN_END,
        "Stop": Moment.TURN_END,
        "SessionEnd": Moment.END,
    }

    def can_halt(self, event: Event) -> bool:
        """With a halt beside its denial, a tool would run."""
        return event.moment == Moment.PROMPT


class GeminiCLI(Harness):
    name = "gemini"
    folder_variable = "GEMINI_PROJECT_DIR"
    most_bytes = 20_000  # text after a tool shares 40,000 characters with the tool's output
    most_result_bytes = 40_000  # past 64 KB it cuts the end off a tool's result, where our text is
    unmarked_subagents = "invoke_agent"
    moments = {
        "SessionStart": Moment.START,
        "BeforeAgent": Moment.PROMPT,
        "BeforeTool": Moment.BEFORE_TOOL,
        "Notification": Moment.PERMISSION,
        "AfterTool": Moment.AFTER_TOOL,
        "AfterAgent": Moment.TURN_END,
        "SessionEnd": Moment.END,
    }

    def moment_of(self, event: Event) -> str:
        is_our_follow_up = event.name == "BeforeAgent" and is_ours(event.prompt)
        return "" if is_our_follow_up else super().moment_of(event)

    def takes_text(self, event: Event) -> bool:
        """Text is added to the tool's result, which an error then replaces."""
        result = json.dumps(event.response.get("llmContent"), ensure_ascii=False)
        is_whole = len(result.encode(errors="replace")) <= self.most_result_bytes
        return is_whole and not event.has_failed

    def deny(self, event: Event, reason: str) -> Reply:
        return {"decision": "deny", "reason": reason}


HARNESSES = {harness.name: harness for harness in (ClaudeCode(), Codex(), GeminiCLI())}
