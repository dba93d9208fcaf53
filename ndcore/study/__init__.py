"""Comparisons of learners and rules, and the reproduction of the 2009 paper."""
