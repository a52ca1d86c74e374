"""The Usage page, its export and its API."""
