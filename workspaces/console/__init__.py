"""The admin site, and what each app's `admin` builds its pages from."""
