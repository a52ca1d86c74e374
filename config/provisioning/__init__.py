"""`watchkeep provision`: from a TOML file to workspaces, people and tokens."""
