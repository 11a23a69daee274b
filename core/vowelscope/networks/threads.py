"""PyTorch's share of the processor."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

_DEFAULT = torch.get_num_threads()


@contextmanager
def one_thread() -> Iterator[None]:
    """While other work fills the cores, a second thread would only spin waiting for one."""
    torch.get_num_threads()  # a new thread takes the process's setting at its first call, so make that now
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(_DEFAULT)
