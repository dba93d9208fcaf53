import os

# Without this, scikit-learn's estimator checks skip their array API check. SciPy reads it on import.
os.environ["SCIPY_ARRAY_API"] = "1"
