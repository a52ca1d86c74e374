"""Credit and quota that are left with models' providers."""
