"""Tagging on Ray, which is an optional extra."""
