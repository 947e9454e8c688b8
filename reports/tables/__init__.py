"""A sweep's results as tables."""
