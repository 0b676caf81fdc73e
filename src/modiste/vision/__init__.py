"""From a photo's bytes to its pixels, foreground mask, palette and silhouette."""
