"""Exporting, merging and deleting studies. What comes from elsewhere is data: it is checked, and never run."""
