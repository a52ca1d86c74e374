"""Endpoints that record and list sessions, and read their entries."""
