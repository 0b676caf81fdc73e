"""The words that people use for clothes."""
