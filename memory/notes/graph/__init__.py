"""A workspace's notes, and all that they link to, as a graph."""
