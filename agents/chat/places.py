"""A conversation that waits for its next message gives its place to work that waits for one."""

from django.conf import settings
from django.db.models import Q

from agents.models import Run


def is_in_the_way(run: Run) -> bool:
    """Where several wait, the one that has been quiet for longest goes."""
    queued = Run.objects.queued()
    if not queued.exists():
        return False
    if queued.beside(run).exists():
        return True
    at_work = Run.objects.at_work()
    here, limits = Q(project__workspace=run.project.workspace_id), settings.LIMITS
    pools = (
        (at_work.filter(here), limits.runs_per_workspace, queued.filter(here)),
        (at_work.filter(job__worker=run.job.worker), limits.runs_per_worker, queued),
    )
    return any(
        waiting.exists()
        and busy.count() >= places
        and busy.between_turns().order_by("session__last_activity_at").first() == run
        for busy, places, waiting in pools
    )
