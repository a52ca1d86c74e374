"""Fetches a default branch into a temporary bare repository, and reads it."""

import tempfile
from pathlib import Path

from django.conf import settings
from django.utils.module_loading import import_string

from memory.repository.reaching import bare_environment, list_branches, reach
from memory.repository.reading.commit import read_commit
from memory.repository.reading.git import Git, GitError
from memory.repository.reading.shapes import Reading
from workspaces.models import Project


def fetch(project: Project) -> Reading:
    """Raises GitError, with a message for the project's page."""
    limits = settings.LIMITS
    with tempfile.TemporaryDirectory(prefix="watchkeep-fetch-") as folder:
        bare = Git(
            folder=Path(folder),
            environment=bare_environment(Path(folder)),
            seconds=limits.fetch_seconds,
            most_bytes=limits.fetch_bytes,
        )
        bare.run("init", "--bare", "--quiet", "--template=")
        token = import_string(settings.GIT_TOKEN_SOURCE)(project)
        with reach(project, git=bare, token=token) as git:
            branch = _download(git)
            commit = git.text("rev-parse", "--verify", "refs/heads/read^{commit}").strip()
            key = project.remote_key
            return read_commit(git=git, commit=commit, branch=branch, remote=key, limits=limits)


def _download(git: Git) -> str:
    branch = list_branches(git).default
    if not branch:
        raise GitError("The repository has no default branch. Push one, or point HEAD at it.")
    git.run(
        "fetch",
        "--quiet",
        "--no-tags",
        "--no-recurse-submodules",
        f"--depth={settings.LIMITS.repository_commits + 1}",
        f"--filter=blob:limit={settings.LIMITS.repository_file_bytes + 1}",
        "origin",
        f"refs/heads/{branch}:refs/heads/read",
    )
    return branch
