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


def address_on_its_host(project: Project, name: str) -> str | None:
    if not (layout := _HOSTS.get(project.remote_key.partition("/")[0])):
        return None
    (view, before_line), (path, _, line) = layout, name.partition(":")
    anchor = f"#{before_line}{line}" if line.isdecimal() else ""
    return f"https://{quote(project.remote_key)}/{view}/{quote(path)}{anchor}"


def address_of_its_sessions(project: Project, name: str) -> str:
    page = reverse("project-lookup", args=[project.workspace.slug, project.slug])
    return f"{page}?{urlencode({'q': name.partition(':')[0]})}"
