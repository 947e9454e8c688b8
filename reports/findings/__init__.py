"""The sentences that a sweep's report opens with. Each says only what a paired test supports."""
