"""The worker's git: a clone for the sandbox, and how commits get from it to the remote."""

from agents.checkouts.changes import Changes
from agents.checkouts.checkout import Checkout
from memory.repository.reading.git import GitError

__all__ = ["Changes", "Checkout", "GitError"]
