import os

# Without this, scikit-learn's estimator checks skip their array API check. SciPy reads it on import.
os.environ["SCIPY_ARRAY_API"] = "1"
# Only the tests of offers let the pages try blend, which would otherwise train beside every test of a page.
os.environ["NDCORE_BLEND_SECONDS"] = "0"
