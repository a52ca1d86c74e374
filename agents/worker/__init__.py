"""What a worker does with a managed run. The server's side is in `agents.managed`."""
