"""Pictures and pages of looks and search results."""
