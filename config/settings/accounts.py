"""Signing in."""

from config.settings.security import TRUSTED_PROXIES
from config.sign_in import read_rules

SIGN_IN = read_rules()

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
SESSION_ENGINE = "workspaces.accounts.cookies"
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "workspaces.accounts.adapters.AccountAdapter"
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_FORMS = {
    "change_password": "workspaces.forms.accounts.ChangePasswordForm",
    "set_password": "workspaces.forms.accounts.FirstPasswordForm",
}
ACCOUNT_LOGIN_METHODS = {"username"}
ACCOUNT_RATE_LIMITS = {"wrong_codes": "20/d/key"}  # besides allauth's own
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_SIGNUP_FIELDS = ["username*", "password1*"]
ALLAUTH_TRUSTED_PROXY_COUNT = TRUSTED_PROXIES
MFA_ADAPTER = "workspaces.accounts.adapters.TwoFactorAdapter"
MFA_RECOVERY_CODE_DIGITS = 12
MFA_TOTP_ISSUER = "Watchkeep"
MFA_TOTP_TOLERANCE = 1  # a code is taken for 30 seconds before and after its own
