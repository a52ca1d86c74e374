"""What templates ask about runs and conversations."""
