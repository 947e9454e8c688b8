"""Methods written in R: the script with the files that it names, and the R process that fits it."""
