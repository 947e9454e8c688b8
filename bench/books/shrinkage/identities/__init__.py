"""The claims that hold on every data set, each checked by two independent routes. A file for each section."""
