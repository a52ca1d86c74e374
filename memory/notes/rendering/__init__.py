"""Draws a note for one reader."""

from memory.notes.rendering.body import rendered
from memory.notes.rendering.headings import Heading, headings_of

__all__ = ["Heading", "headings_of", "rendered"]
