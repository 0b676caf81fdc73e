"""Collecting judgements from people, and scaling them."""
