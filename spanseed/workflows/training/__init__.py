"""Adapting a model in the background, and tagging the project with it."""
