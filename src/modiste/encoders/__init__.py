"""The image and text towers: their export, and running them without torch."""
