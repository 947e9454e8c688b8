"""A user's design: one function, `draw(rng, **keys)`, that returns (X, y) or a Data. Nothing it says is trusted."""
