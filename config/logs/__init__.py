"""The log's format, and the screen that keeps secrets out of it."""
