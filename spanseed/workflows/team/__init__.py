"""Several people: who they are, their labels from elsewhere, and how far they agree."""
