"""The one client of the Agent Client Protocol. Imports no Django."""
