"""What `watchkeep worker` runs."""

from uuid import UUID

from huey.contrib.djhuey import db_task

from agents.github.serving import serve


@db_task()  # type: ignore[untyped-decorator]
def serve_github(connection_id: UUID) -> None:
    serve(connection_id)
