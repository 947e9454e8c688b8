"""A textbook chapter on shrinkage and linear classification."""
