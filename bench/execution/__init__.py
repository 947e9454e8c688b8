"""Getting a plan computed: blocks of replications, the workers that run them, and what happens when one is lost."""
