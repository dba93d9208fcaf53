"""Scores of sets, and the sweep over a rule's value."""
