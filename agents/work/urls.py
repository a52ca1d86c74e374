from django.urls import include, path, register_converter
from django.urls.converters import PathConverter

from agents.work.api import pulls as pulls_api
from agents.work.api import runs as runs_api
from agents.work.api import tasks as tasks_api
from agents.work.views import pulls, starting, tasks


class TaskKey(PathConverter):
    """Links write a key's `/` as `~`, so that `..` or `/edit` in one leads nowhere else."""

    def to_python(self, value: str) -> str:
        return value.replace("~", "/")

    def to_url(self, value: str) -> str:
        return value.replace("/", "~")


register_converter(TaskKey, "task_key")

_project_pages = [
    path("new-run/", starting.new_run, name="new-run"),
    path("new-task/", tasks.new, name="new-task"),
    path("tasks/", tasks.task_list, name="tasks"),
    path("tasks/<task_key:key>/edit/", tasks.edit, name="edit-task"),
    path("tasks/<task_key:key>/state/", tasks.set_state, name="set-task-state"),
    path("tasks/<task_key:key>/assign/", tasks.assign, name="assign-task"),
    path("tasks/<task_key:key>/", tasks.task_page, name="task"),
    path("pulls/", pulls.pull_request_list, name="pull-requests"),
    path("pulls/<int:number>/", pulls.pull_request_page, name="pull-request"),
    path("pulls/<int:number>/review/", pulls.review, name="review-pull-request"),
    path("pulls/<int:number>/approve/", pulls.approve, name="approve-pull-request"),
    path("pulls/<int:number>/start/", pulls.start, name="start-on-pull-request"),
    path("pulls/<int:number>/close/", pulls.close, name="close-pull-request"),
]

_project_endpoints = [
    path("tasks", tasks_api.Tasks.as_view(), name="api-tasks"),
    path("tasks/<task_key:key>/assign", tasks_api.Assign.as_view(), name="api-assign-task"),
    path("tasks/<task_key:key>", tasks_api.OneTask.as_view(), name="api-task"),
    path("pulls", pulls_api.PullRequests.as_view(), name="api-pull-requests"),
    path("pulls/<int:number>", pulls_api.OnePullRequest.as_view(), name="api-pull-request"),
    path("pulls/<int:number>/diff", pulls_api.Changes.as_view(), name="api-pull-diff"),
    path("pulls/<int:number>/checks", pulls_api.Checks.as_view(), name="api-pull-checks"),
    path("pulls/<int:number>/approve", pulls_api.Approve.as_view(), name="api-pull-approve"),
    path("pulls/<int:number>/close", pulls_api.Close.as_view(), name="api-pull-close"),
    path("pulls/<int:number>/merge", pulls_api.Merge.as_view(), name="api-pull-merge"),
]

pages = [
    path("p/<str:workspace>/<str:project>/", include(_project_pages)),
    path("w/<str:workspace>/ready/", pulls.ready, name="ready-to-merge"),
]

endpoints = [
    path("repos/<str:workspace>/<str:project>/", include(_project_endpoints)),
    path("runs/<str:id>/prompt", runs_api.RunPrompt.as_view(), name="api-prompt"),
    path("runs/<str:id>/plan", runs_api.Plan.as_view(), name="api-plan"),
]
