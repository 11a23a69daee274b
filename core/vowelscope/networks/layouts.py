"""The layers of the depression CNN for each window size."""

from typing import NamedTuple

FILTERS = 32


class Layout(NamedTuple):
    kernels: tuple[int, ...]
    pool: int
    dense: int


def layout_for(n: int) -> Layout:
    """The authors' layouts for 10, 21 and 42; any other n takes that of the nearest."""
    if n >= 32:
        return Layout((7, 7), 2, 64)
    if n >= 16:
        return Layout((3, 3), 2, 32)
    return Layout((min(5, n),), 1, 128)


def last_width(n: int) -> int:
    """Time steps that reach the dense layer."""
    layout = layout_for(n)
    width = n
    for kernel in layout.kernels:
        width = (width - kernel + 1) // layout.pool
    return width
