"""A backup is an SQLite database, whichever database it was made from.

So it is one consistent file that ordinary tools can check, and migrations bring an old one up to
date as they would any database.
"""
