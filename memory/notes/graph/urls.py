from django.urls import path

from memory.notes.graph import views

urlpatterns = [
    path("w/<str:workspace>/notes/graph/", views.graph_page, name="note-graph"),
    path("w/<str:workspace>/notes/graph/data/", views.graph_data, name="note-graph-data"),
]
