"""From what users type and save to a checked plan. Nothing here imports a solver or writes a file."""
