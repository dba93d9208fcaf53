"""Classifiers that give probabilities, with their preprocessing."""
