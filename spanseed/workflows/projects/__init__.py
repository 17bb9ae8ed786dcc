"""Projects and their entity types."""
