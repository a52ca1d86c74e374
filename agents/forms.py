from django import forms


class MessageForm(forms.Form):
    text = forms.CharField(error_messages={"required": "The message is empty."})
