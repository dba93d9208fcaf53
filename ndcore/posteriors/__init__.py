"""Held-out probabilities, from cross-validation or from a user's file."""
