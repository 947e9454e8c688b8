"""Path methods, a family to a file."""
