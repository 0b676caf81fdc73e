"""A synthetic sample wardrobe, put through the real pipeline."""
