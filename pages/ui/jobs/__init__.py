"""Slow calls, run in worker processes that all visitors share."""
