from datetime import timedelta

import time_machine
from django.utils import timezone
from django.utils.module_loading import autodiscover_modules
from huey.contrib.djhuey import HUEY

from workspaces.overdue import queue_overdue


def found_again(*, minutes):
    """The jobs that a worker queues so long after every message was lost."""
    autodiscover_modules("jobs")
    HUEY.flush()
    with time_machine.travel(timezone.now() + timedelta(minutes=minutes)):
        queue_overdue()
        queue_overdue()
    return [(job.name, *job.args) for job in HUEY.pending()]
