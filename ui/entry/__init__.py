"""Streamlit puts its script's folder on the import path, so the script lives here alone."""
