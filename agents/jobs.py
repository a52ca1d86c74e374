"""What `watchkeep worker` runs."""

from uuid import UUID

from huey.contrib.djhuey import db_task

from agents.github.serving import serve
from agents.setup.jobs import try_agent

__all__ = ["serve_github", "try_agent"]


@db_task()  # type: ignore[untyped-decorator]
def serve_github(connection_id: UUID) -> None:
    serve(connection_id)
