"""Distilling a model into a small token classifier in Hugging Face's format."""
