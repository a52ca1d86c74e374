class AgentError(Exception):
    """The agent's program failed. The message is masked, and written for the person who runs it."""


class Refused(AgentError):
    def __init__(self, method: str, reason: str) -> None:
        super().__init__(f"The agent answered {method} with an error: {reason}")
        self.reason = reason


class NeedsKey(AgentError):
    def __init__(self, reason: str) -> None:
        super().__init__(
            "The agent needs authentication. Add its API key as a secret of the workspace or the "
            f"project. It said: {reason}"
        )


class UnknownModel(AgentError):
    """Its message names models."""


class Closed(AgentError):
    def __init__(self) -> None:
        super().__init__("The conversation with the agent was closed.")
