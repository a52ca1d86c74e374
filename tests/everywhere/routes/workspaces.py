"""The server, accounts, workspaces and projects."""

from tests.everywhere.routes.lines import (
    MEMBERSHIP,
    OWNER,
    PROJECT_ADMIN,
    SEE,
    SIGNED_IN,
    WORKSPACE_ADMIN,
    page,
)

PASSWORD = "an old passphrase"
NEW_PASSWORD = {"password1": "a new passphrase", "password2": "a new passphrase"}
WORKSPACE = {"name": "New", "slug": "new", "memory_policy": "manual"}
PROJECT = {"name": "Shop", "remote": "git@example.com:acme/shop.git", "client": "Shop Ltd"}
AGENT = {"name": "tester", "role": "qa", "memory_on": False, "is_lead": True}
AGENT |= {"harness": "command", "command": "my-agent --acp", "model": "m", "instructions": "Test."}

PAGES = [
    page("GET", "/healthz", SEE),
    page("GET", "/", SIGNED_IN),
    page("GET", "/new-workspace/", WORKSPACE_ADMIN),
    page("POST", "/new-workspace/", WORKSPACE_ADMIN, **WORKSPACE),
    page("GET", "/join/{link}/", SEE),
    page("POST", "/join/{link}/", SEE, username="newcomer", **NEW_PASSWORD),
    # Accounts
    page("GET", "/accounts/login/", SEE),
    page("POST", "/accounts/login/", SEE, login="reader", password=PASSWORD),
    page("GET", "/accounts/logout/", SEE),
    page("POST", "/accounts/logout/", SEE),
    page("GET", "/accounts/signup/", SEE),
    page("POST", "/accounts/signup/", SEE, inert=True, username="newcomer", **NEW_PASSWORD),
    page("GET", "/accounts/inactive/", SEE),
    page("GET", "/accounts/password/change/", SIGNED_IN),
    page("POST", "/accounts/password/change/", SIGNED_IN, oldpassword=PASSWORD, **NEW_PASSWORD),
    # Nobody here has a provider or has confirmed lately: tests/workspaces/sign_in goes further.
    page("GET", "/accounts/password/set/", SIGNED_IN),
    page("POST", "/accounts/password/set/", SIGNED_IN, inert=True, **NEW_PASSWORD),
    page("GET", "/accounts/security/", SIGNED_IN),
    page("GET", "/accounts/confirm/", SIGNED_IN),
    page("POST", "/accounts/confirm/", SIGNED_IN, password=PASSWORD),
    page("GET", "/accounts/login/code/", SIGNED_IN),
    page("POST", "/accounts/login/code/", SIGNED_IN, inert=True, code="123456"),
    page("GET", "/accounts/login/two-factor/", SIGNED_IN),
    page("POST", "/accounts/login/two-factor/", SIGNED_IN, inert=True, code="123456"),
    page("GET", "/accounts/two-factor/", SIGNED_IN),
    page("POST", "/accounts/two-factor/", SIGNED_IN, inert=True, code="123456"),
    page("POST", "/accounts/two-factor/codes/", SIGNED_IN, inert=True),
    page("POST", "/accounts/two-factor/off/", SIGNED_IN, inert=True),
    page("POST", "/accounts/sso/github/", SEE, inert=True),
    page("GET", "/accounts/sso/github/callback/", SEE),
    page("POST", "/accounts/sso/github/confirm/", SIGNED_IN, inert=True),
    page("POST", "/accounts/sso/github/connect/", SIGNED_IN, inert=True),
    page("POST", "/accounts/sso/github/disconnect/", SIGNED_IN, inert=True),
    page("GET", "/accounts/tokens/", SIGNED_IN),
    page("POST", "/accounts/tokens/", SIGNED_IN, name="laptop", kind="agent", expires_at=30),
    page("POST", "/accounts/tokens/{token}/revoke/", OWNER),
    # A workspace
    page("GET", "/w/{workspace}/", SEE),
    page("GET", "/w/{workspace}/new-project/", MEMBERSHIP),
    page("POST", "/w/{workspace}/new-project/", MEMBERSHIP, slug="shop", **PROJECT),
    page("GET", "/w/{workspace}/people/", MEMBERSHIP),
    page("POST", "/w/{workspace}/people/", WORKSPACE_ADMIN, label="Ada", role=10),
    page("POST", "/w/{workspace}/people/{member}/role/", WORKSPACE_ADMIN, role=20),
    page("POST", "/w/{workspace}/people/{member}/remove/", WORKSPACE_ADMIN),
    page("POST", "/w/{workspace}/invitations/{invitation}/withdraw/", WORKSPACE_ADMIN, hides=True),
    page("GET", "/w/{workspace}/agents/", MEMBERSHIP),
    page("POST", "/w/{workspace}/agents/", WORKSPACE_ADMIN, **AGENT),
    page("GET", "/w/{workspace}/agents/{agent}/", WORKSPACE_ADMIN),
    page("POST", "/w/{workspace}/agents/{agent}/", WORKSPACE_ADMIN, **AGENT),
    page("GET", "/w/{workspace}/journal/", WORKSPACE_ADMIN),
    page("GET", "/w/{workspace}/settings/", WORKSPACE_ADMIN),
    page("POST", "/w/{workspace}/settings/", WORKSPACE_ADMIN, name="Renamed", base_role=10),
    page("POST", "/w/{workspace}/delete/", WORKSPACE_ADMIN),
    # A project
    page("GET", "/p/{project}/settings/", PROJECT_ADMIN),
    page("POST", "/p/{project}/settings/", PROJECT_ADMIN, **PROJECT),
    page("GET", "/p/{project}/access/", PROJECT_ADMIN),
    page("POST", "/p/{project}/access/", PROJECT_ADMIN, label="Ada", role=10),
    page("POST", "/p/{project}/access/add/", PROJECT_ADMIN, user="{user}", role=30),
    page("POST", "/p/{project}/access/{grant}/role/", PROJECT_ADMIN, role=30),
    page("POST", "/p/{project}/access/{grant}/remove/", PROJECT_ADMIN),
]
