"""What agents are told: memories, notes, decisions and context, and the briefings made of them."""
