"""Designs: each draws data sets."""
