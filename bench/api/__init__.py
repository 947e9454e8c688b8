"""The commands, from Python. Bad input raises InputError, and work that cannot be finished RunError."""
