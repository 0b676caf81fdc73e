"""The studio and the HTTP API: a thin shell over `Library`."""
