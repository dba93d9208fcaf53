"""Checking a decision on later rows."""
