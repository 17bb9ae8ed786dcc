"""Choosing sentences: for training, for a split, and to label next."""
