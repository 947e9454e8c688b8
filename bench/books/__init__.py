"""The identities and exhibits of the books that ship with shrinklab."""

DEFAULT_BOOK = "shrinkage"
