"""Every write to users, workspaces, projects, agents, tokens and variables."""
