"""What runs in a worker. A change to any file here is a change of computing code, and results are computed anew."""
