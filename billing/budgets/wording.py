"""What an alert says, on a page and to a webhook."""

from billing.models import Alert, AlertKind
from workspaces.templatetags.display import dollars


def headline(alert: Alert, *, place: str) -> str:
    month = f"{alert.created_at:%B}"
    if alert.kind == AlertKind.UNPRICED:
        return f"The budget of {place} cannot count some of {month}'s tokens"
    share = "all" if alert.percent == 100 else f"{alert.percent}%"
    if alert.kind == AlertKind.RUN:
        return f"A run in {place} has used {share} of its budget"
    return f"{place} has used {share} of its budget for {month}"


def detail(alert: Alert) -> str:
    if alert.spent_usd is None:
        return (
            "Their model has no price, so spending can pass a cap unnoticed. "
            "The server's operator can add one."
        )
    sentences = [f"{dollars(alert.spent_usd)} of {dollars(alert.cap_usd)}."]
    if alert.estimated:
        sentences.append("That includes estimates.")
    if alert.incomplete:
        sentences.append("Unpriced tokens come on top.")
    if alert.kind == AlertKind.MONTH and alert.percent == 100:
        sentences.append("Watchkeep starts no agent until the cap is raised or the month ends.")
    return " ".join(sentences)
