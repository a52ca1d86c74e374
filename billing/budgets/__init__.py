"""How spending stands against its caps, and the alerts that it raises."""
