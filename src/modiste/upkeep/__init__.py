"""Verifying a library, making again what can be, and changing its model."""
