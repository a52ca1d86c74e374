"""What every endpoint of the API is built on: tokens, bodies, lists, errors and the schema."""
