"""Claims as data: their files, the rules that judge them, and the run that reproduces them."""
