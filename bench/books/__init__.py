"""The Python that our books need: their identities and exhibits."""
