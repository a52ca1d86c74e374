"""What templates ask about review, recall and the tree of notes."""
