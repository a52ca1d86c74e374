"""This app's pages in the admin console. Importing one registers it."""

from billing.admin import budgets, plans, prices, webhooks

__all__ = ["budgets", "plans", "prices", "webhooks"]
