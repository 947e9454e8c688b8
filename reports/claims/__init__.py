"""The report of a book of claims."""
