"""The library folder: one SQLite file, and arrays with a row per photo."""
