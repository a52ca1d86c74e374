"""What agents cost: the usage ledger, prices, budgets and alerts, and what plans allow."""
