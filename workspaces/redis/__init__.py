"""What processes share through REDIS_URL: live updates, calls to workers, and counters.

None of it is the only copy of anything, so every part carries on while Redis is away.
"""
