"""Timing a process with its workers, and printing a result beside its target."""

import re
import subprocess
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

_LOOK_EVERY_S = 0.25
_MB_PER_KIB = 1024 / 1e6


class Cost(NamedTuple):
    seconds: float
    memory_mb: list[float]  # the peak so far, at each look
    cores: float

    @property
    def peak_mb(self) -> float:
        return max(self.memory_mb)


def cost_of(command: Sequence[object], each_look: Callable[[float], object] | None = None) -> Cost:
    """Memory is the sum of the kernel's peak for each process, so a page that they share counts in each."""
    started = time.perf_counter()
    psutil.cpu_percent()
    process = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    memory_mb = [0.0]
    with ThreadPoolExecutor(1) as waiter:
        status = waiter.submit(process.wait)
        while not wait([status], _LOOK_EVERY_S).done:
            with suppress(psutil.NoSuchProcess):
                memory_mb.append(sum(map(_peak_mb, [process, *process.children(recursive=True)])))
            if each_look:
                each_look(time.perf_counter() - started)
    seconds = time.perf_counter() - started
    if status.result():
        raise RuntimeError(f"{command} failed")
    return Cost(seconds, memory_mb, psutil.cpu_percent() * psutil.cpu_count() / 100)


def _peak_mb(process: psutil.Process) -> float:
    """0 once it has ended. `ru_maxrss` would not do, since a child's starts at its parent's."""
    with suppress(OSError):
        if peak := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
            return int(peak[1]) * _MB_PER_KIB
    return 0


def seconds_of(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def row(work: str, result: str, baseline: str = "", target: str = "", met: bool | None = None) -> None:
    print(
        f"| {work} | {result} | {baseline} | {target} | {'' if met is None else 'met' if met else 'MISSED'} |",
        flush=True,
    )
