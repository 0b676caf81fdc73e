"""Shops' exports, which have a row for each size. The item is the colourway."""
