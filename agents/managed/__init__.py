"""The server's side of managed runs. What a worker does with one is in `agents.worker`."""
