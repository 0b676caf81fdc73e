"""The one pass over each photo, and bringing a source's items into the library."""
