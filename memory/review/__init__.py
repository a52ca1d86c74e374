"""What becomes of a candidate: a person's verdict, or the workspace's policy."""
