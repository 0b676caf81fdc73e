"""Ranking items by words or by a photo."""
