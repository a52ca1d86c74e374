from typing import Any

from rest_framework import serializers

from agents.models import GitHubAccount, GitHubConnection
from workspaces.api.fields import Body, Name, Text

ONLY_LOCALLY = "Default: from the remote. Needs WATCHKEEP_ALLOW_LOCAL_REMOTES."


class NewGitHubConnectionSerializer(Body):
    token = Text(write_only=True)
    api_url = Text(required=False, allow_blank=True, help_text=ONLY_LOCALLY)
    repository = Text(required=False, allow_blank=True, help_text=ONLY_LOCALLY)


class GitHubConnectionSerializer(serializers.ModelSerializer[GitHubConnection]):
    is_current = serializers.BooleanField(help_text="False once the project's remote has changed.")
    webhook_url = serializers.URLField()

    class Meta:
        model = GitHubConnection
        fields = [
            *("repository", "api_url", "account_login", "is_current", "webhook_url", "synced_at"),
            *("last_delivery_at", "last_event", "last_error_at", "last_error"),
        ]


class GitHubSecretSerializer(serializers.Serializer[Any]):
    webhook_secret = serializers.CharField(allow_null=True, help_text="Only when it is new.")


class GitHubConnectedSerializer(GitHubConnectionSerializer, GitHubSecretSerializer):
    class Meta(GitHubConnectionSerializer.Meta):
        fields = [*GitHubConnectionSerializer.Meta.fields, "webhook_secret"]


class NewGitHubAccountSerializer(Body):
    login = Name()
    user = Name(help_text="The person's username in Watchkeep.")


class GitHubAccountSerializer(serializers.ModelSerializer[GitHubAccount]):
    user = serializers.CharField()

    class Meta:
        model = GitHubAccount
        fields = ["id", "github_id", "login", "user"]


class GitHubReceiptSerializer(serializers.Serializer[Any]):
    result = serializers.CharField(help_text="queued, repeated or ignored")
