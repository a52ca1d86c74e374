"""Transcript files that someone drops on the Sessions page."""
