"""Learning from outfits, scoring them part by part, and composing new ones."""
