"""The API of agents, secrets and run settings."""
