"""Jobs of several steps, written in YAML. Each step, a node, is a managed run."""
