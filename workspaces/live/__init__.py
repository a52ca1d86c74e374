"""Sockets of live pages, and broadcasts to them."""
