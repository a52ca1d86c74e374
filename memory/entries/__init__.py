"""Remember and Add to notebook, on an entry of a transcript."""
