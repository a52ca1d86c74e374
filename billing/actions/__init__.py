"""Every write to the ledger, prices, plans and providers' keys."""
