"""How long work reports its progress. A listener cancels the work by raising CancelledError."""

from collections.abc import Callable

type Progress = Callable[[str, float], None]  # what is being done, and the share of the work that is done


def silent(stage: str, done: float) -> None:
    """The listener for callers who have none."""


def part(progress: Progress, index: float, count: float, prefix: str = "") -> Progress:
    """A listener for one of several equal parts of the work."""
    return lambda stage, done: progress(prefix + stage, (index + done) / count)


def within(progress: Progress, start: float, end: float) -> Progress:
    """A listener for the part of the work that lies between two shares of it."""
    return lambda stage, done: progress(stage, start + (end - start) * done)
