"""Scoring predictions, and finding faults in labels."""
