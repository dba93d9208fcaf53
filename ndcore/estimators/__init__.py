"""scikit-learn classifiers that answer with sets."""
