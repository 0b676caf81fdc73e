"""The language of a corpus of descriptions: its lexicon, its attributes and its structure."""
