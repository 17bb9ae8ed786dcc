"""The span editor: its component, its HTTP routes, and in `static/` its JavaScript."""
