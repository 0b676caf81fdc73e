"""Putting a photo into words."""
