"""Summaries as MLflow runs, and MLflow's UI."""
