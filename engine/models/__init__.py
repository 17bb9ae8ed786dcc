"""What all methods share: their interface, their settings, the model folder, encoder files."""
