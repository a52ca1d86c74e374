"""Settings. What an operator can change comes from the environment: see docs/settings.md."""

from pathlib import Path
from urllib.parse import urlsplit

from config import environment
from workspaces.limits import Limits

BASE_DIR = Path(__file__).resolve().parent.parent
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
ASGI_APPLICATION = "config.asgi.application"
REQUEST_THREADS = 16

# Storage

DATABASES = {"default": environment.database(DATA_DIR, threads=REQUEST_THREADS)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
CACHES = {  # holds only the counters of rate limits
    "default": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 50_000},
    }
}
CHANNEL_LAYERS = {"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}}
HUEY = {
    "huey_class": "huey.SqliteHuey",
    "name": "watchkeep",
    "filename": str(DATA_DIR / "jobs.sqlite3"),
    "fsync": True,
    "results": False,
    "immediate": False,
}

# Security

DEBUG = False
SECRET_KEY = environment.secret_key(DATA_DIR)
_public = urlsplit(PUBLIC_URL)
_public_host = f"[{_public.hostname}]" if _public.netloc.startswith("[") else _public.hostname
ALLOWED_HOSTS = [_public_host, urlsplit(INTERNAL_URL).hostname, "localhost", "127.0.0.1", "[::1]"]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
CSRF_FAILURE_VIEW = "workspaces.web.errors.stale_form"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _public.scheme == "https"
DATA_UPLOAD_MAX_MEMORY_SIZE = LIMITS.request_bytes
TRUSTED_PROXIES = environment.whole_number("WATCHKEEP_PROXIES", default=0, least=0)
ALLOW_LOCAL_REMOTES = environment.switch("WATCHKEEP_ALLOW_LOCAL_REMOTES")
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
        "object-src": ["'none'"],
    }
}

# Accounts

AUTH_USER_MODEL = "workspaces.User"
AUTHENTICATION_BACKENDS = [
    "allauth.account.auth_backends.AuthenticationBackend",
    "guardian.backends.ObjectPermissionBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{validator}"}
    for validator in (
        "UserAttributeSimilarityValidator",
        "MinimumLengthValidator",
        "CommonPasswordValidator",
        "NumericPasswordValidator",
    )
]
ANONYMOUS_USER_NAME = None  # guardian would add a user row for visitors
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "workspaces.accounts.AccountAdapter"
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_LOGIN_METHODS = {"username"}
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_SIGNUP_FIELDS = ["username*", "password1*"]
ALLAUTH_TRUSTED_PROXY_COUNT = TRUSTED_PROXIES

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

# API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["workspaces.api.authentication.BearerAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticatedOrReadOnly"],
    "DEFAULT_THROTTLE_CLASSES": ["workspaces.api.throttling.PerMinute"],
    "DEFAULT_PARSER_CLASSES": ["workspaces.api.parsers.JSONObjectParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "workspaces.api.pagination.OffsetPages",
    "DEFAULT_SCHEMA_CLASS": "workspaces.api.schema.Schema",
    "DEFAULT_METADATA_CLASS": None,
    "EXCEPTION_HANDLER": "workspaces.api.errors.handle",
    "NUM_PROXIES": TRUSTED_PROXIES,
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Watchkeep API",
    "DESCRIPTION": "Send `Authorization: Bearer wk_…`. Reading a public project needs no token.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "filter": True},
    "ENUM_NAME_OVERRIDES": {
        "AgentHarness": "agents.setup.api.agents.HARNESSES",
        "DecisionOpening": ["proposed", "accepted"],
        "DecisionSettlement": ["accepted", "rejected", "superseded"],
        "DecisionStatus": "memory.models.DecisionStatus",
        "EntryKind": "sessions.models.EntryKind",
        "Harness": "sessions.models.Harness",
        "MemoryKind": "memory.models.Kind",
        "MemoryStatus": "memory.models.Status",
        "MemoryVerdict": ["keep", "evidence_only", "restrict", "dismiss", "stale"],
        "MessageState": "agents.models.MessageState",
        "Progress": "agents.models.Progress",
        "PullRequestState": "sessions.models.PullRequestState",
        "ReviewVerdict": "sessions.models.ReviewVerdict",
        "RunKind": "sessions.models.RunKind",
        "RunEnding": ["done", "failed", "stopped"],
        "RunOrigin": "agents.models.Origin",
        "RunState": "agents.models.State",
        "RunStatus": "agents.models.Status",
        "SourceOrigin": "memory.models.Origin",
        "Stage": "agents.work.panel.Stage",
        "TrialState": "agents.models.trials.TrialState",
    },
}

# Logs hold errors only. There is no access log, because an invitation's address is its secret.

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
