from allauth.account import views as account
from django.urls import include, path

from workspaces.views import (
    grants,
    invitations,
    members,
    projects,
    providers,
    security,
    tokens,
    two_factor,
    variables,
    workspaces,
)

# allauth's other views need a mail server, or would make accounts without an invitation.
accounts = [
    path("login/", account.login, name="account_login"),
    path("logout/", account.logout, name="account_logout"),
    path("signup/", account.signup, name="account_signup"),
    path("inactive/", account.account_inactive, name="account_inactive"),
    path("password/change/", security.change_password, name="account_change_password"),
    path("password/set/", security.set_password, name="account_set_password"),
    path("security/", security.overview, name="security"),
    path("confirm/", security.confirm, name="confirm"),
    path("login/code/", two_factor.enter_code, name="enter-code"),
    path("login/two-factor/", two_factor.set_up_to_sign_in, name="set-up-two-factor"),
    path("two-factor/", two_factor.set_up, name="two-factor"),
    path("two-factor/codes/", two_factor.renew_codes, name="renew-recovery-codes"),
    path("two-factor/off/", two_factor.turn_off, name="turn-off-two-factor"),
    path("sso/<str:kind>/", providers.sign_in, name="provider-sign-in"),
    path("sso/<str:kind>/callback/", providers.callback, name="provider-callback"),
    path("sso/<str:kind>/confirm/", providers.confirm, name="provider-confirm"),
    path("sso/<str:kind>/connect/", providers.connect, name="connect-provider"),
    path("sso/<str:kind>/disconnect/", providers.disconnect, name="disconnect-provider"),
    path("tokens/", tokens.token_list, name="tokens"),
    path("tokens/<uuid:token>/revoke/", tokens.revoke, name="revoke-token"),
]

workspace = [
    path("", workspaces.workspace_home, name="workspace"),
    path("settings/", workspaces.workspace_settings, name="workspace-settings"),
    path("delete/", workspaces.delete_sample, name="delete-sample"),
    path("journal/", workspaces.journal, name="journal"),
    path("people/", members.people, name="people"),
    path("people/<int:member>/role/", members.change_role, name="change-role"),
    path("people/<int:member>/remove/", members.remove_member, name="remove-member"),
    path(
        "invitations/<uuid:invitation>/withdraw/", invitations.withdraw, name="withdraw-invitation"
    ),
    path("secrets/", variables.variable_list, name="workspace-variables"),
    path("secrets/<int:variable>/", variables.replace, name="replace-workspace-variable"),
    path("secrets/<int:variable>/delete/", variables.delete, name="delete-workspace-variable"),
    path("new-project/", projects.new_project, name="new-project"),
]

project = [
    path("settings/", projects.project_settings, name="project-settings"),
    path("access/", grants.project_access, name="project-access"),
    path("access/add/", grants.add_grant, name="add-grant"),
    path("access/<int:grant>/role/", grants.change_grant, name="change-grant"),
    path("access/<int:grant>/remove/", grants.remove_grant, name="remove-grant"),
    path("secrets/", variables.variable_list, name="project-variables"),
    path("secrets/<int:variable>/", variables.replace, name="replace-project-variable"),
    path("secrets/<int:variable>/delete/", variables.delete, name="delete-project-variable"),
]

urlpatterns = [
    path("", workspaces.home, name="home"),
    path("accounts/", include(accounts)),
    path("join/<str:secret>/", invitations.join, name="join"),
    path("new-workspace/", workspaces.new_workspace, name="new-workspace"),
    path("w/<str:workspace>/", include(workspace)),
    path("p/<str:workspace>/<str:project>/", include(project)),
]
