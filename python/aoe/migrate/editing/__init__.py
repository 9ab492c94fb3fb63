"""Changes the copy of a script."""
