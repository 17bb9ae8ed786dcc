"""Measurements that the docs quote. Each goes through the same code as the app."""
