"""Names of the channel groups. A socket is in exactly two for each project that it watches."""

ALL = "all"


def everyone(project_id: int, *, member: bool) -> str:
    """Members and non-members hear apart, because only members may see models and costs."""
    return f"project.{project_id}.{'members' if member else 'guests'}"


def person(project_id: int, user_id: int, *, member: bool) -> str:
    """For private sessions."""
    return f"{everyone(project_id, member=member)}.{user_id}"


def narrowed(group: str, topic: str) -> str:
    """Those of a group who asked for a topic that is too busy to send to all."""
    return f"{group}-{topic}" if topic else group


def workspace_access(workspace_id: int) -> str:
    return f"access.workspace.{workspace_id}"


def user_access(user_id: int) -> str:
    return f"access.user.{user_id}"
