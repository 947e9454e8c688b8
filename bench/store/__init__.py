"""The record of an output folder: results, plans, and the migrations that keep old ones readable."""
