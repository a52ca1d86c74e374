"""A project's stack, owners and environments, and the projects that it uses."""
