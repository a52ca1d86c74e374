"""The API of workflows and their executions."""
