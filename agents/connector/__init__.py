"""What runs on a person's machine. Imports no Django, so that a hook starts fast."""
