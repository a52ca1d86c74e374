"""Turns an agent's running total of dollars, and each turn's tokens, into a report's usage."""

from agents.acp.spending import Counts
from sessions.transcripts.fields import JsonObject


class Meter:
    def __init__(self) -> None:
        self.dollars = 0.0  # the agent's running total
        self._may_have_restarted = False
        self.begin_turn()

    def resume(self, *, dollars: float) -> None:
        """Some agents go on from their earlier total, and others start again."""
        self.dollars, self._may_have_restarted = dollars, dollars > 0

    def begin_turn(self) -> None:
        self._tokens: list[tuple[str, Counts]] = []
        self._turn_dollars, self._is_cost_unsure = 0.0, False

    def follow(self, dollars: float | None) -> bool:
        """Take a new total. True if the turn is now known to have cost more."""
        if dollars is None:
            return False
        has_restarted = dollars < self.dollars
        self._is_cost_unsure |= self._may_have_restarted and not has_restarted
        more = dollars if has_restarted else dollars - self.dollars
        self.dollars, self._may_have_restarted = dollars, False
        self._turn_dollars += more
        return bool(more) and not self._is_cost_unsure

    def end_turn(self, tokens: list[tuple[str, Counts]]) -> None:
        self._tokens = tokens
        if self._is_cost_unsure and tokens:
            self._turn_dollars = 0.0  # so the ledger prices its tokens

    def usage(self) -> list[tuple[str, JsonObject]]:
        """The turn's, by model. A cost is for them all, so the others' tokens are not priced."""
        if not self._turn_dollars:
            return [(model, {**counts}) for model, counts in self._tokens]
        return [
            (model, {**counts, "cost_usd": 0 if index else round(self._turn_dollars, 8)})
            for index, (model, counts) in enumerate(self._tokens or [("", {})])
        ]
