"""The use cases: what the app and the command line both do with a project."""
