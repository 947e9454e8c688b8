"""From a user's file to the rows of `design=table`. `file.py` is the way in."""
