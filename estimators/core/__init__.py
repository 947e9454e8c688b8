"""What every method is built from: the sample, the path of fits, the tuning that a criterion is given, and errors."""
