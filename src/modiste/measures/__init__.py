"""Ranks, areas and intervals, with ties shared."""
