"""Training a start: teaching an encoder to find mentions and to match them with descriptions."""
