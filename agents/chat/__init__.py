"""Conversations: managed chat runs that live across turns, one after another in a session."""
