"""Chooses, stores and draws what a run is told."""
