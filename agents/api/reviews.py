"""Reviews of a pull request."""

from django.conf import settings
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from agents.managed.verdicts import review_pull_request
from sessions.models import Review, ReviewVerdict
from workspaces.access import get_project, one
from workspaces.api.endpoint import Endpoint
from workspaces.api.fields import Body, Choice, Items, Name, Text


class NewReviewSerializer(Body):
    verdict = Choice(ReviewVerdict.choices)
    text = Text(required=False, allow_blank=True)
    corrections = Items(
        child=Text(),
        max_length=settings.LIMITS.learned_per_report,
        required=False,
        help_text="Statements for memory. A request for changes without any offers its text.",
    )
    agent = Name(required=False, help_text="Who is sent back. Default: who last changed the code.")
    idempotency_key = Name(required=False)


class ReviewSerializer(serializers.ModelSerializer[Review]):
    user = serializers.CharField(allow_null=True, help_text="Null for an unlinked GitHub account.")

    class Meta:
        model = Review
        fields = ["id", "verdict", "text", "user", "github_login", "by_agent", "created_at"]


@extend_schema(tags=["Pull requests"])
class Reviews(Endpoint):
    @extend_schema(summary="List a pull request's reviews", responses=ReviewSerializer(many=True))
    def get(self, request: Request, workspace: str, project: str, number: int) -> Response:
        pull = one(get_project(self.actor, workspace, project).pull_requests.all(), number=number)
        reviews = pull.reviews.select_related("user")
        return self.listing(reviews, lambda page: ReviewSerializer(page, many=True).data)

    @extend_schema(
        summary="Review a pull request",
        request=NewReviewSerializer,
        responses={200: ReviewSerializer, 201: ReviewSerializer},
    )
    def post(self, request: Request, workspace: str, project: str, number: int) -> Response:
        found, body = get_project(self.actor, workspace, project), self.read(NewReviewSerializer)
        review, is_new, _ = review_pull_request(
            actor=self.actor, project=found, number=number, **body
        )
        return Response(ReviewSerializer(review).data, status=201 if is_new else 200)
