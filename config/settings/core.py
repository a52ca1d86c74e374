"""Where things are, what Watchkeep may do, and the apps that make it."""

from pathlib import Path

from config import environment
from workspaces.limits import Limits

BASE_DIR = Path(__file__).resolve().parents[2]
DATA_DIR = environment.data_folder()
PUBLIC_URL = environment.public_url() or "http://127.0.0.1:8000"
INTERNAL_URL = environment.public_url("WATCHKEEP_INTERNAL_URL") or PUBLIC_URL  # for workers

LIMITS = Limits(
    requests_per_minute=environment.whole_number(
        "WATCHKEEP_RATE_LIMIT", default=Limits().requests_per_minute
    ),
    memories_per_scope=environment.whole_number(
        "WATCHKEEP_MEMORY_LIMIT", default=Limits().memories_per_scope
    ),
    runs_per_workspace=environment.whole_number(
        "WATCHKEEP_WORKSPACE_RUNS", default=Limits().runs_per_workspace
    ),
    runs_per_worker=environment.whole_number(
        "WATCHKEEP_WORKER_RUNS", default=Limits().runs_per_worker
    ),
    run_minutes=environment.whole_number("WATCHKEEP_RUN_MINUTES", default=Limits().run_minutes),
)

SANDBOX = environment.switch("WATCHKEEP_SANDBOX", default=True)
RUNS_ARE_HERE = True  # so what they need can be looked for. `serve --no-worker` cannot know.
SANDBOX_PATHS = environment.paths("WATCHKEEP_SANDBOX_PATHS")  # what sandboxes may read besides
GIT_TOKEN_SOURCE = "agents.github.pulls.token_of"  # noqa: S105  (for memory, which lies below it)
HARNESS_COMMANDS = environment.commands("WATCHKEEP_HARNESS_")  # by preset, in place of its own

RECALL_BY_MEANING = environment.switch("WATCHKEEP_RECALL_BY_MEANING", default=True)
MODEL_DIR = environment.existing_folder("WATCHKEEP_MODEL_DIR")  # None: download it

# Applications

INSTALLED_APPS = [
    "config",
    "agents",
    "memory",
    "sessions",
    "billing",
    "workspaces",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "django_filters",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "guardian",
    "huey.contrib.djhuey",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
]

MIDDLEWARE = [
    "config.metrics.requests.MeasuringMiddleware",
    "config.proxy.ProxyMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "workspaces.web.middleware.RefusalMiddleware",
]

ROOT_URLCONF = "config.urls"
REQUEST_THREADS = environment.whole_number("WATCHKEEP_THREADS", default=16)
MOST_SOCKETS = environment.whole_number("WATCHKEEP_SOCKETS", default=2_000)

# Pages

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["workspaces.templatetags.controls", "workspaces.templatetags.display"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
FORM_RENDERER = "workspaces.web.forms.Renderer"
STATIC_URL = "/static/"
USE_I18N = False
TIME_ZONE = "UTC"
