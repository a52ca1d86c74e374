from django.urls import path

from agents.chat.pages import controls, conversation, starting

urlpatterns = [
    path("w/<str:workspace>/chat/", starting.chats, name="chats"),
    path("sessions/<uuid:session>/chat/", conversation.chat, name="chat"),
    path("sessions/<uuid:session>/resume/", controls.resume, name="resume-chat"),
    path("runs/<uuid:run>/end/", controls.end, name="end-chat"),
    path("runs/<uuid:run>/model/", controls.model, name="change-chat-model"),
    path("runs/<uuid:run>/permissions/<uuid:permission>/", controls.answer, name="give-permission"),
]
