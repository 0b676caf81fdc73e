"""The partitioned embedding: an item as a colour, a shape and a texture that do not know of each other."""
