"""From scores for single words to mentions."""
