"""Where a project's remote is in GitHub's API."""

import re
from typing import NamedTuple

from django.conf import settings

from agents.github.rest.shapes import FULL_NAME
from memory.repository.addresses import Remote, parse_remote
from memory.repository.reading.git import GitError
from workspaces.addresses import HOW_TO_ALLOW, Unreachable
from workspaces.errors import Conflict, Invalid
from workspaces.models import Project
from workspaces.outbound import parse_url

GITHUB_COM = ("github.com", "www.github.com", "ssh.github.com")


class Place(NamedTuple):
    api_url: str
    repository: str


def place_of(project: Project, *, api_url: str = "", repository: str = "") -> Place:
    """Naming another place is for a server whose operator trusts its users with any address."""
    if (api_url or repository) and not settings.ALLOW_LOCAL_REMOTES:
        message = f"The API's address and the repository come from the remote. {HOW_TO_ALLOW}"
        raise Invalid(message, field="api_url" if api_url else "repository")
    remote = _remote_of(project)
    if remote.scheme == "file" and not (api_url and repository):
        raise Conflict(
            "This project's remote is a path. Give the API's address and the repository."
        )
    if repository and not _is_name(repository):
        raise Invalid("A repository looks like acme/web.", field="repository")
    repository = repository or remote.path.strip("/").removesuffix(".git")
    if not _is_name(repository):
        raise Conflict("This project's remote does not look like https://github.com/acme/web.")
    api_url = api_url.rstrip("/") or _api_of(remote)
    try:
        parse_url(api_url)
    except Unreachable as error:
        raise Invalid(str(error), field="api_url") from None
    if len(api_url) > 500 or re.search("[?#]", api_url):
        raise Invalid("The address must look like https://example.com/api/v3.", field="api_url")
    return Place(api_url, repository)


def _remote_of(project: Project) -> Remote:
    if not project.remote:
        raise Conflict("This project has no remote. Add one in its settings.", code="no_remote")
    try:
        remote = parse_remote(project.remote, allow_local=settings.ALLOW_LOCAL_REMOTES)
    except GitError as error:
        raise Conflict(str(error), code="no_remote") from None
    if remote.scheme in ("http", "git") and not settings.ALLOW_LOCAL_REMOTES:
        raise Conflict("A token needs an encrypted remote. Change it to start with https://.")
    return remote


def _is_name(repository: str) -> bool:
    return bool(re.fullmatch(FULL_NAME, repository)) and not repository.endswith(("/.", "/.."))


def _api_of(remote: Remote) -> str:
    if remote.host in GITHUB_COM:
        return "https://api.github.com"
    if remote.host.endswith(".ghe.com"):  # Enterprise Cloud with data residency
        return f"https://api.{remote.host}"
    host = f"[{remote.host}]" if ":" in remote.host else remote.host
    if remote.scheme in ("http", "https") and remote.port not in (80, 443):
        host += f":{remote.port}"
    return f"{'http' if remote.scheme == 'http' else 'https'}://{host}/api/v3"
