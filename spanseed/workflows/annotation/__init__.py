"""Labelling: in the editor, in bulk, and from a sentence's history."""
