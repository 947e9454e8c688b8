"""Designs: each draws data sets, knows their truth, and scores a fit against it."""

from .design import Data

__all__ = ["Data"]
