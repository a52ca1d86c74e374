from django.contrib import admin
from django.db.models import Q
from django.http import HttpRequest

from workspaces.actions.users import update_user
from workspaces.console.audiences import as_operator
from workspaces.console.cells import tag
from workspaces.console.filters import Menu
from workspaces.console.menu import MenuItem, Section
from workspaces.console.rows import OperatorRows, RowForm, Values
from workspaces.console.site import console
from workspaces.models import User
from workspaces.templatetags.display import when


class ByStanding(Menu):
    title = "Everyone"
    parameter_name = "standing"
    options = {
        "operator": ("Operators", Q(is_superuser=True)),
        "suspended": ("Suspended", Q(is_active=False)),
    }


class UserForm(RowForm):
    class Meta:
        fields = ["is_active", "is_superuser"]
        labels = {"is_active": "Can sign in", "is_superuser": "Operator"}
        help_texts = {
            "is_active": "Off: they are signed out, and their tokens stop working.",
            "is_superuser": "Manages plans, prices and site users. It is no role in a workspace.",
        }


@admin.register(User, site=console)
class SiteUsers(OperatorRows):
    menu_item = MenuItem(
        Section.SERVER, 4, "Site users", "Suspend an account, or make another operator."
    )
    change_form = UserForm
    list_display = ["username", "standing", "signed_in", "joined"]
    list_filter = [ByStanding]
    ordering = ["username"]
    search_fields = ["username"]
    search_help_text = "Username"

    def standing(self, user: User) -> str:
        if not user.is_active:
            return tag("Suspended", "danger")
        return tag("Operator", "accent") if user.is_superuser else "User"

    @admin.display(description="Last signed in", ordering="last_login")
    def signed_in(self, user: User) -> str:
        return when(user.last_login)

    @admin.display(ordering="date_joined")
    def joined(self, user: User) -> str:
        return when(user.date_joined)

    def store(self, request: HttpRequest, row: User, values: Values) -> None:
        update_user(actor=as_operator(request), user=row, **values)
