"""What a person weighs before approving a pull request: its checks and its reviews."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.db.models import Exists, OuterRef

from agents.models import Check, Run
from sessions.models import PullRequest, Review, ReviewVerdict
from workspaces.actor import Actor

REVIEWS_SHOWN = 50


@dataclass(frozen=True)
class Checked:
    run: Run
    commit: str
    checks: list[Check]
    is_outdated: bool

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks)


@dataclass(frozen=True)
class Reviewed:
    review: Review
    run: Run | None  # an agent's, if the viewer may see it
    is_outdated: bool

    @property
    def reviewer(self) -> str:
        if self.run and self.run.agent:
            return str(self.run.agent)
        return f"{self.review.author}'s agent" if self.review.by_agent else self.review.author


def latest_checks(actor: Actor, pull: PullRequest) -> Checked | None:
    ran = pull.runs.visible_to(actor).filter(Exists(Check.objects.filter(run=OuterRef("pk"))))
    run = ran.select_related("job").order_by("started_at").last()
    if run is None:
        return None
    commit = run.job.commit
    return Checked(run, commit, list(run.checks.all()), is_outdated=commit != pull.head)


def latest_reviews(actor: Actor, pull: PullRequest) -> list[Reviewed]:
    """Oldest first."""
    reviews = list(pull.reviews.select_related("user").reverse()[:REVIEWS_SHOWN])[::-1]
    visible = Run.objects.visible_to(actor).select_related("agent")
    runs = visible.in_bulk([review.run_id for review in reviews if review.run_id])
    return [
        Reviewed(review, runs.get(review.run_id), is_outdated=review.commit not in ("", pull.head))
        for review in reviews
    ]


def objections(checked: Checked | None, reviews: Sequence[Reviewed]) -> Iterator[str]:
    """What speaks against merging the commit that the branch is at."""
    if checked and not (checked.passed or checked.is_outdated):
        yield "Its checks failed."
    last_words = {
        each.reviewer: each for each in reviews if each.review.verdict != ReviewVerdict.COMMENT
    }
    for reviewer, each in last_words.items():
        if each.review.verdict == ReviewVerdict.REQUEST_CHANGES and not each.is_outdated:
            yield f"{reviewer} asked for changes."
