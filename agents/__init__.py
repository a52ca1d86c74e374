"""Runs and all that builds on them: the fleet, the connector, managed runs, chat and workflows."""
