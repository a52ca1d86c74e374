"""The one way in which the server's git reaches a project's remote.

git gets none of the server account's own settings, keys or agent. It has only what the operator
put into the workspace's folder, since whoever types a remote decides where credentials are used.
"""

import base64
import os
import re
import shlex
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from django.conf import settings

from memory.repository.addresses import Remote, parse_remote, public_addresses
from memory.repository.reading.git import Git, GitError, GitRefused, usual_branch
from workspaces.addresses import Address
from workspaces.models import Project

_PASSED_ON = ("PATH", "SSL_CERT_FILE", "SSL_CERT_DIR", "GIT_SSL_CAINFO")
_PINNING_SINCE = (2, 37)  # older versions ignore http.curloptResolve
_SETTINGS = {
    "core.hooksPath": os.devnull,
    "gc.auto": "0",
    "http.followRedirects": "false",
    "http.lowSpeedLimit": "1",
    "http.lowSpeedTime": "60",
    # Only `get`: the plain helper erases a credential that a host turns down.
    "credential.helper": '!f() { test "$1" = get && git credential-store get; }; f',
}
_ADVICE = {
    r"error: 30\d": "The remote redirects. Put its new address into the project's settings.",
    r"Host key verification": "The host's key has changed. Check it, then mend known_hosts.",
    r"Username|Authentication|denied|error: 40[13]|not found|not appear to be": (
        "The repository is missing, or the server may not read it. "
        "Check the remote, or ask the operator to give this workspace credentials."
    ),
}


@dataclass(frozen=True, kw_only=True)
class Branches:
    default: str  # empty when the remote has none
    tips: dict[str, str]


@contextmanager
def reach(project: Project, *, git: Git, token: str = "") -> Iterator[Git]:
    """`git`, in its bare repository, with the remote as `origin`. A refusal gains advice."""
    home = settings.DATA_DIR / "git" / project.workspace.slug
    remote = _usable_remote(project, home=home, token=token)
    is_guarded = not settings.ALLOW_LOCAL_REMOTES
    addresses = public_addresses(remote.host) if is_guarded else []
    if is_guarded and git.version() < _PINNING_SINCE:
        raise GitError("The server needs git 2.37 or later. Ask the operator to update it.")
    environment = {**git.environment, **_environment(remote, addresses, home=home, token=token)}
    try:
        git.run("config", "--", "remote.origin.url", _pinned_url(remote, addresses))
        yield replace(git, environment=environment)
    except GitRefused as error:
        advice = (text for sign, text in _ADVICE.items() if re.search(sign, str(error)))
        usual = "The fetch failed. Check the remote in the project's settings."
        raise GitError(f"{next(advice, usual)} git said: {error}") from error


def bare_environment(folder: Path) -> dict[str, str]:
    """For git in a bare repository of the server's, with no credentials."""
    passed = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
    return passed | {"GIT_DIR": str(folder), "GIT_CONFIG_NOSYSTEM": "1"}


def as_variables(options: Mapping[str, str]) -> dict[str, str]:
    """Settings for git that are in no file and on no command line."""
    return {
        "GIT_CONFIG_COUNT": str(len(options)),
        **{f"GIT_CONFIG_KEY_{n}": key for n, key in enumerate(options)},
        **{f"GIT_CONFIG_VALUE_{n}": value for n, value in enumerate(options.values())},
    }


def list_branches(git: Git) -> Branches:
    listing = git.text("ls-remote", "--symref", "origin", "HEAD", "refs/heads/*")
    found = re.findall(r"^(\w+)\trefs/heads/(.+)$", listing, re.MULTILINE)
    tips = {name: commit for commit, name in found}
    head = re.search(r"^ref: refs/heads/(.+)\tHEAD$", listing, re.MULTILINE)
    default = head[1] if head and head[1] in tips else usual_branch(list(tips))
    return Branches(default=default or "", tips=tips)


def _usable_remote(project: Project, *, home: Path, token: str) -> Remote:
    remote = parse_remote(project.remote, allow_local=settings.ALLOW_LOCAL_REMOTES)
    if remote.scheme != "ssh" or (home / "ssh_key").is_file():
        return remote
    if token:
        host = f"[{remote.host}]" if ":" in remote.host else remote.host
        return parse_remote(f"https://{host}/{remote.path.lstrip('/')}", allow_local=False)
    raise GitError(
        "The server has no SSH key for this workspace. Ask the operator to put one at "
        f"git/{home.name}/ssh_key in the data folder, or use the https:// address."
    )


def _environment(
    remote: Remote, addresses: list[Address], *, home: Path, token: str
) -> dict[str, str]:
    options = dict(_SETTINGS)
    if addresses and ":" not in remote.host:
        pinned = ",".join(map(_in_url, addresses))
        options["http.curloptResolve"] = f"{remote.host}:{remote.port}:{pinned}"
    may_be_plain = remote.scheme == "http" and settings.ALLOW_LOCAL_REMOTES
    if token and (remote.scheme == "https" or may_be_plain):
        login = base64.b64encode(f"x-access-token:{token}".encode()).decode()
        options[f"http.{remote.url}.extraHeader"] = f"Authorization: Basic {login}"
    return {
        "HOME": str(home),
        "GIT_ALLOW_PROTOCOL": remote.scheme,
        "GIT_SSH_COMMAND": _ssh_command(remote, addresses, home=home),
        **as_variables(options),
    }


def _ssh_command(remote: Remote, addresses: list[Address], *, home: Path) -> str:
    """ssh finds the account's home folder without HOME, so each of its defaults is overruled."""
    options = {
        "BatchMode": "yes",
        "ConnectTimeout": "20",
        "IdentitiesOnly": "yes",
        "IdentityAgent": "none",
        "IdentityFile": f'"{home / "ssh_key"}"',
        "UserKnownHostsFile": f'"{home / "known_hosts"}"',
        "StrictHostKeyChecking": "accept-new",
    }
    if addresses:
        alias = remote.host if remote.port == 22 else f"[{remote.host}]:{remote.port}"
        options |= {"HostName": str(addresses[0]), "HostKeyAlias": alias}
    return shlex.join(["ssh", "-F", os.devnull, *(f"-o{k}={v}" for k, v in options.items())])


def _pinned_url(remote: Remote, addresses: list[Address]) -> str:
    if addresses and remote.scheme == "git":  # which has no setting for it
        return f"git://{_in_url(addresses[0])}:{remote.port}{remote.path}"
    return remote.url


def _in_url(address: Address) -> str:
    return f"[{address}]" if address.version == 6 else str(address)
