"""Intervals, tests and metrics on arrays."""
