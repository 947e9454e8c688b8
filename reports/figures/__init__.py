"""A sweep's results as figures."""
