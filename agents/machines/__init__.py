"""People's computers, as their connectors sign in and tell of them."""
