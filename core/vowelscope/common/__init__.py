"""Errors, limits, progress and workers, with no knowledge of speech."""
