"""Data sets, and the routes to an answer that identities compare."""
