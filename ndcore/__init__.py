"""Classifiers that may answer with a set of classes.

The public names are listed in ``__init__.pyi``, where editors and type checkers find them. Each loads on
first use, so that a sweep or the dashboard starts without waiting for scikit-learn.
"""

import lazy_loader

__version__ = "0.5.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
