"""Paths, the criteria that choose a point on them, and scikit-learn classes over both.

Names load on first use, so that a sweep's workers never import scikit-learn.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
