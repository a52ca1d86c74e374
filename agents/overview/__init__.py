"""The pages that gather from every app: Needs you, the one search, and the first steps."""
