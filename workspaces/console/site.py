"""The admin site. It has only the routes named here, each behind its audience."""

from collections.abc import Callable, Iterator
from functools import wraps
from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import URLPattern, URLResolver, include, path, reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_safe
from django.views.generic import RedirectView

from workspaces.console.audiences import ADMINS, EITHER, Audience, actor_of
from workspaces.console.menu import MenuItem, Section

View = Callable[..., HttpResponse]


def guarded(view: Callable[..., Any], audience: Audience) -> View:
    @wraps(view)
    def checked(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        audience.require(actor_of(request))
        return view(request, *args, **kwargs)

    return sensitive_post_parameters()(never_cache(checked))


class Console(admin.AdminSite):
    site_title = site_header = "Watchkeep"

    def __init__(self) -> None:
        super().__init__()
        self.disable_action("delete_selected")
        self._pages: list[URLPattern] = []
        self._page_items: list[tuple[MenuItem, Audience, str]] = []

    def page(
        self,
        route: str,
        *,
        name: str,
        menu_item: MenuItem | None = None,
        audience: Audience = ADMINS,
    ) -> Callable[[View], View]:
        """Registers a workflow that is no model's list or form."""

        def register(view: View) -> View:
            self._pages.append(path(route, guarded(view, audience), name=name))
            if menu_item:
                self._page_items.append((menu_item, audience, name))
            return view

        return register

    def get_urls(self) -> list[URLPattern | URLResolver]:
        """Without Django's password views, and its autocomplete and shortcuts to any model."""
        to_index = RedirectView.as_view(pattern_name="admin:index")
        return [
            path("", guarded(require_safe(self.index), EITHER), name="index"),
            path("login/", require_safe(to_index), name="login"),  # allauth has asked by then
            path("jsi18n/", guarded(require_safe(self.i18n_javascript), EITHER), name="jsi18n"),
            *self._pages,
            *(
                path(f"{model._meta.app_label}/{model._meta.model_name}/", include(rows.urls))
                for model, rows in self._registry.items()
            ),
        ]

    def has_permission(self, request: HttpRequest) -> bool:
        return EITHER.includes(actor_of(request))

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        actor, order = actor_of(request), list(Section)
        menu = sorted(
            (
                (menu_item, reverse(f"admin:{name}"))
                for menu_item, audience, name in self._menu_items()
                if audience.includes(actor)
            ),
            key=lambda pair: (order.index(pair[0].section), pair[0].place),
        )
        return {"menu": [{"menu_item": menu_item, "url": url} for menu_item, url in menu]}

    def index(self, request: HttpRequest, extra_context: Any = None) -> TemplateResponse:
        return self.render(request, "admin/index.html", title="Admin console")

    def render(self, request: HttpRequest, template: str, **context: Any) -> TemplateResponse:
        return TemplateResponse(request, template, self.each_context(request) | context)

    def _menu_items(self) -> Iterator[tuple[MenuItem, Audience, str]]:
        yield from self._page_items
        rows: Any
        for rows in self._registry.values():
            yield rows.menu_item, rows.audience, rows.route("changelist")


console = Console()
