"""Takes memories and context from a project's default branch, and checks memory against it."""
