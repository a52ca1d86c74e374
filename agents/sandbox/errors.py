class SandboxError(Exception):
    """The message is for people."""
