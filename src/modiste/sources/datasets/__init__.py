"""Research data sets, as they are published. Their links are dead, and are never requested."""
