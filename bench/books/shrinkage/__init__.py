"""A textbook chapter on shrinkage and linear classification: the code that its files in conf/claim/ name.

Importing it is cheap: scikit-learn, SciPy's submodules and numba load when a check first needs them.
"""
