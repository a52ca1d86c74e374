"""Where runs meet memory: what they leave in it, what they were told, and taking that back."""
