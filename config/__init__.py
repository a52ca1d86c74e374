"""Settings, routes, the server and the `watchkeep` command. No business rules."""
