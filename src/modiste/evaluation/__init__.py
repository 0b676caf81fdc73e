"""Protocols and rivals for measuring the outfit methods."""
