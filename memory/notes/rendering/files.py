"""Where a path in a project's repository leads."""

import re
from urllib.parse import quote, urlencode

from django.urls import reverse

from workspaces.models import Project

# With a folder and an extension, so that neither and/or nor Node.js is one. A line may follow.
FILE = re.compile(
    r"(?<![\w/.@:~$-])(?![\w-]{1,100}\.(?:com|org|net|io|dev)/)"
    r"(?:\.?[\w-][\w.-]{0,100}/){1,20}[\w.-]{0,100}\.[A-Za-z][A-Za-z\d]{0,9}(?::\d{1,7})?(?![\w/])"
)
# For each host, the address of a file on the default branch, and the anchor of a line.
_HOSTS = {
    "github.com": ("blob/HEAD", "L"),
    "gitlab.com": ("-/blob/HEAD", "L"),
    "bitbucket.org": ("src/HEAD", "lines-"),
}


def file_address(project: Project, name: str) -> str:
    """On its host's site, or else the page that finds the sessions that edited it."""
    path, _, line = name.partition(":")
    if layout := _HOSTS.get(project.remote_key.partition("/")[0]):
        view, before_line = layout
        anchor = f"#{before_line}{line}" if line.isdecimal() else ""
        return f"https://{quote(project.remote_key)}/{view}/{quote(path)}{anchor}"
    page = reverse("project-lookup", args=[project.workspace.slug, project.slug])
    return f"{page}?{urlencode({'q': path})}"
