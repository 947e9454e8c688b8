"""The compiled solvers. Each loads on first use, so that importing a method does not import numba."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
