"""What admins set before a managed run: agents, a test of each, and the settings of a project."""
