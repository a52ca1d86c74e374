from django.urls import path

from sessions.provenance import api, views

pages = [
    path("p/<str:workspace>/<str:project>/sessions/lookup/", views.lookup, name="project-lookup"),
]

endpoints = [
    path(
        "repos/<str:workspace>/<str:project>/sessions/lookup",
        api.Lookup.as_view(),
        name="api-lookup",
    ),
]
