from django.urls import path

from agents.overview import first_steps, needs_you, search

urlpatterns = [
    path("w/<str:workspace>/needs-you/", needs_you.needs_you, name="needs-you"),
    path("w/<str:workspace>/search/all/", search.search, name="search"),
    path("w/<str:workspace>/first-steps/", first_steps.first_steps, name="first-steps"),
    path("w/<str:workspace>/first-steps/hide/", first_steps.hide, name="hide-first-steps"),
]
