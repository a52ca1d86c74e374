"""Hosts, cookies, proxies and the content security policy."""

from urllib.parse import urlsplit

from config import environment
from config.settings.core import DATA_DIR, INTERNAL_URL, LIMITS, PUBLIC_URL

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

# Without a proxy, anyone could send its header. config/proxy.py says who is redirected.
BEHIND_HTTPS_PROXY = _public.scheme == "https" and TRUSTED_PROXIES > 0
if BEHIND_HTTPS_PROXY:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = environment.switch("WATCHKEEP_HTTPS_REDIRECT", default=True)
    SECURE_SSL_HOST = _public.netloc
    # Browsers' preload list takes no host with less than a year, so that step is the operator's.
    SECURE_HSTS_SECONDS = 86_400 * environment.whole_number(
        "WATCHKEEP_HSTS_DAYS", default=180, least=0
    )
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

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
