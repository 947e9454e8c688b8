"""`shrinklab benchmark`: our fits and commands, timed beside the peers that are installed."""
