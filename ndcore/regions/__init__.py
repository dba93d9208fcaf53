"""The regions of the input space where the answer is certain, and their uses."""
