"""What every page is built on: its request, forms, refusals and downloads."""
