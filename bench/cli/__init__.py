"""One module for each command, with a `main(options)` that returns the exit status."""
