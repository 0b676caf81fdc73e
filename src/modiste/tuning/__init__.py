"""Fitting search and captions to a library's own descriptions."""
