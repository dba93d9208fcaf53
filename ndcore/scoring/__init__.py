"""Scores of sets, the sweep over β, and ways to choose β."""
