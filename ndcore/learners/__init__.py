"""Classifiers that give probabilities, and the models that they train."""
