"""The pages of workflows and their executions."""
