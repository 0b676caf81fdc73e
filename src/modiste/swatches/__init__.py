"""Cloth drawn from its threads, and lit as it falls."""
