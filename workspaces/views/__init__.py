"""Pages for accounts, people, tokens, and the settings of workspaces and projects."""
