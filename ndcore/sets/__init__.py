"""Probabilities in, sets of classes out."""
