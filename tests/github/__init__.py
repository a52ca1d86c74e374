"""A stand-in for GitHub on loopback, built from its REST and webhook docs. Needs no Django.

    with standing_in(remote=path_of_a_bare_repository) as github:
        github.connect(admin, WEB)         # the server must allow local remotes
        github.pulls, github.comments_on(1), github.requests
        github.deliver("pull_request", action="closed", pull_request=github.pulls[1])

With a `remote`, heads are its branches, and a merge really merges. Nothing is delivered by itself.
"""

from tests.github.repository import PERMISSIONS, REPOSITORY_ID, account, sha
from tests.github.server import TOKEN, signature, standing_in

__all__ = ["PERMISSIONS", "REPOSITORY_ID", "TOKEN", "account", "sha", "signature", "standing_in"]
