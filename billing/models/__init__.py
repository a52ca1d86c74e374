"""The ledger with its sums, and what is set around it."""

from billing.models.budgets import Alert, AlertKind, Budget
from billing.models.ledger import Pricing, Span, Usage, UsageSum
from billing.models.plans import Plan, Subscription
from billing.models.prices import Price, Repricing
from billing.models.providers import Provider, ProviderKey, Quota, Vendor
from billing.models.webhooks import Delivery, DeliveryState, Webhook

__all__ = [
    "Alert",
    "AlertKind",
    "Budget",
    "Delivery",
    "DeliveryState",
    "Plan",
    "Price",
    "Pricing",
    "Provider",
    "ProviderKey",
    "Quota",
    "Repricing",
    "Span",
    "Subscription",
    "Usage",
    "UsageSum",
    "Vendor",
    "Webhook",
]
