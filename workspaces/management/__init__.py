"""Commands for the operator, and the bases of every app's."""
