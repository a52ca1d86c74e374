"""Usage as the API takes and shows it, on a run or a session."""

from decimal import Decimal
from typing import Any

from django.conf import settings
from rest_framework import serializers

from billing.actions.ledger import UsageItem
from billing.totals import Total
from workspaces.api.fields import Count, Item, Items, Moment, Name


class Dollars(serializers.FloatField):
    def to_internal_value(self, data: Any) -> Any:
        if type(data) not in (int, float) or not 0 <= data <= 1_000_000:
            raise serializers.ValidationError("Must be a number from 0 to 1,000,000.")
        return round(Decimal(str(data)), 8)


class UsageItemSerializer(Item):
    key = Name(help_text="Unique in its run, or else in its session. A later one replaces it.")
    model = Name(required=False, allow_blank=True)
    input = Count(required=False, help_text="Without cached tokens.")
    cache_write = Count(required=False)
    cache_write_1h = Count(required=False, help_text="The part of cache_write kept for an hour.")
    cache_read = Count(required=False)
    output = Count(required=False, help_text="With reasoning.")
    cost_usd = Dollars(required=False, help_text="Left out, it is estimated from list prices.")
    request_id = Name(
        required=False,
        allow_blank=True,
        help_text="The provider's. Counted once in a project, with its largest counts.",
    )
    at = Moment(required=False)

    def validate(self, attrs: dict[str, Any]) -> UsageItem:
        return UsageItem(request_id=attrs.pop("request_id", "") or None, **attrs)


def usage_items() -> Items:
    return Items(
        child=UsageItemSerializer(), max_length=settings.LIMITS.usage_per_call, required=False
    )


class TotalSerializer(serializers.Serializer[Total]):
    input = serializers.IntegerField()
    cache_write = serializers.IntegerField()
    cache_read = serializers.IntegerField()
    output = serializers.IntegerField()
    cost_usd = serializers.FloatField(allow_null=True, help_text="Null when nothing is priced.")
    estimated = serializers.BooleanField(help_text="Some of the cost comes from list prices.")
    incomplete = serializers.BooleanField(help_text="The cost leaves out unpriced tokens.")
    unpriced_tokens = serializers.IntegerField()
