"""Words, sentences, tags and phrases."""
