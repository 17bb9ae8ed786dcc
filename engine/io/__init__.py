"""Reading and writing files, and reporting what was left out."""
