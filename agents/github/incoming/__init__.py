"""What comes from GitHub, by its webhook (`receiving`) or by asking (`syncing`)."""
