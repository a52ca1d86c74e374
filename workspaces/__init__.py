"""People, workspaces, projects and who may do what, with the plumbing that every app uses."""
