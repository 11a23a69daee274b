"""Timing a process with its workers, and printing a result beside its target."""

import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

import psutil


class Cost(NamedTuple):
    seconds: float
    memory_mb: list[float]  # sampled; pages that processes share count once
    cores: float

    @property
    def peak_mb(self) -> float:
        return max(self.memory_mb, default=0)


def cost_of(command: Sequence[object], each_sample: Callable[[float], object] | None = None) -> Cost:
    started, memory = time.perf_counter(), []
    psutil.cpu_percent()
    process = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while True:
        with suppress(psutil.TimeoutExpired):
            if process.wait(0.5):
                raise RuntimeError(f"{command} failed")
            return Cost(time.perf_counter() - started, memory, psutil.cpu_percent() * psutil.cpu_count() / 100)
        with suppress(psutil.NoSuchProcess):
            used = [member.memory_full_info() for member in (process, *process.children(recursive=True))]
            memory.append(sum(getattr(info, "pss", info.uss) for info in used) / 1e6)
        if each_sample:
            each_sample(time.perf_counter() - started)


def seconds_of(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def row(work: str, result: str, baseline: str = "", target: str = "", met: bool | None = None) -> None:
    print(
        f"| {work} | {result} | {baseline} | {target} | {'' if met is None else 'met' if met else 'MISSED'} |",
        flush=True,
    )
