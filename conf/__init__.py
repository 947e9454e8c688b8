"""The built-in YAML: designs, estimators, criteria, measures, studies and claims."""
