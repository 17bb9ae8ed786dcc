"""Concepts: the vocabulary, what each mention stands for, and the table of distinct entities."""
