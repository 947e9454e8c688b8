"""Scoring a fit against the truth, or on held-out rows where no truth is known."""
