"""Widgets in which a visitor says something."""
