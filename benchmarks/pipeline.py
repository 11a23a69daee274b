"""The speed and memory of analysis, through the command and Python."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks import inputs
from benchmarks.browser import VOWELSCOPE
from benchmarks.measuring import Cost, cost_of, row
from vowelscope import Study

_RUNS = 3


def _analyze(scratch: Path, *arguments: object) -> Cost:
    return cost_of([*VOWELSCOPE, "analyze", *arguments, "--sex", "female", "--study", tempfile.mkdtemp(dir=scratch)])


def _in_turns(*runs: Callable[[], Cost]) -> list[Cost]:
    """The median of each. They take turns, because a shared machine's speed drifts within minutes."""
    rounds = [[run() for run in runs] for _ in range(_RUNS)]
    return [sorted(costs)[_RUNS // 2] for costs in zip(*rounds, strict=True)]


def _plain(audio: Path, transcript: Path) -> Cost:
    return cost_of([sys.executable, "-m", "benchmarks.plain", audio, transcript])


def _speed_row(work: str, ours: Cost, plain: Cost, least: float | None = None, aim: float | None = None) -> None:
    speed = plain.seconds / ours.seconds
    target = (f"≥ {least}x, aim {aim}x", speed >= least) if least else ()
    row(work, f"{ours.seconds:.1f} s, {speed:.1f}x", f"{plain.seconds:.0f} s", *target)


def analysis(scratch: Path) -> None:
    short = inputs.synthetic(scratch, "short", "synthetic-m5", slice(8))
    (alone := scratch / "alone").mkdir()
    _plain(*short)  # librosa compiles once per install
    _analyze(scratch, shutil.copy(short[0], alone), "--speaker", "most")  # Whisper downloads once

    audio, transcript = inputs.interview(scratch, "901")
    in_python = f"import vowelscope; vowelscope.analyze({str(audio)!r}, {str(transcript)!r})"
    ours, plain, python, wordless = _in_turns(
        partial(_analyze, scratch, audio, "--transcript", transcript),
        partial(_plain, audio, transcript),
        partial(cost_of, [sys.executable, "-c", in_python]),
        partial(_analyze, scratch, shutil.copy(audio, alone), "--speaker", "most"),
    )
    _speed_row("`analyze`, 13-minute interview", ours, plain, 8, 12)
    memory = f"{ours.peak_mb:.0f} MB", f"{plain.peak_mb:.0f} MB"
    row("Its memory, workers included", *memory, "≤ half", ours.peak_mb <= plain.peak_mb / 2)
    _speed_row("The same through Python", python, plain)
    _speed_row("The same without a transcript", wordless, plain, 2.5, 4)
    _time_to_preview(scratch, alone / audio.name)

    longer = _analyze(scratch, inputs.repeated(scratch, "long", (audio, transcript), 10)[0])
    time = longer.seconds / ours.seconds
    size = longer.peak_mb / ours.peak_mb
    result = f"{time:.1f}x the time, {size:.1f}x the memory"
    row("Ten times as long", result, "", "≤ 11x, ≤ 2x", time <= 11 and size <= 2)

    audio, transcript = inputs.interview(scratch, "902")
    ours, plain = _in_turns(
        partial(_analyze, scratch, audio, "--transcript", transcript), partial(_plain, audio, transcript)
    )
    _speed_row("`analyze`, 8-minute interview", ours, plain)
    _short_recording(scratch, short[0])


def _short_recording(scratch: Path, audio: Path) -> None:
    bare_start = [sys.executable, "-c", "import numpy, pandas, onnxruntime"]
    ours, bare = _in_turns(partial(_analyze, scratch, audio), partial(cost_of, bare_start))
    ratio = ours.seconds / bare.seconds
    result = f"{ours.seconds:.1f} s, {ratio:.1f} times a bare start"
    row("`analyze`, 20-second recording", result, f"{bare.seconds:.2f} s", "≤ 2.5 times", ratio <= 2.5)


def _time_to_preview(scratch: Path, audio: Path) -> None:
    study = Study(scratch / "previewed")
    stored_at: list[float] = []
    command = [*VOWELSCOPE, "analyze", audio, "--speaker", "most", "--study", study.folder]
    cost_of(command, lambda seconds: stored_at.extend([seconds] * len(study.ids())))
    row("Its measures and scores, before the words", f"{stored_at[0]:.0f} s")


def batch(scratch: Path) -> None:
    for index in range(100):
        start = index // 5 * 4
        inputs.synthetic(scratch / "corpus", f"r{index}", f"synthetic-m{index % 5 + 2}", slice(start, start + 20))
    cost = _analyze(scratch, scratch / "corpus")
    _, early, _, late = (np.max(quarter) for quarter in np.array_split(cost.memory_mb, 4))
    result = (
        f"{cost.seconds:.0f} s, {cost.cores:.1f} cores; {early:.0f} MB in the second quarter, {late:.0f} MB in the last"
    )
    row(
        "A batch of 100 one-minute recordings",
        result,
        "",
        "both cores, flat memory",
        cost.cores > 1.7 and late < 1.15 * early,
    )


def two_at_once(scratch: Path) -> None:
    """Threads that spin while they wait would make each take far more than twice as long."""
    audio, transcript = inputs.interview(scratch)
    arguments = {"analyze": [audio, "--transcript", transcript]}
    if data := os.environ.get("VOWELSCOPE_TEST_DATA"):
        arguments["import-embeddings"] = [Path(data) / "feng2023"]

    def seconds_of(name: str) -> float:
        return cost_of([*VOWELSCOPE, name, *arguments[name], "--study", tempfile.mkdtemp(dir=scratch)]).seconds

    for name in arguments:
        alone = seconds_of(name)
        with ThreadPoolExecutor(2) as threads:
            together = max(threads.map(seconds_of, [name, name]))
        row(f"Two of `{name}` at once", f"{together:.0f} s", f"{alone:.0f} s alone", "≤ 2.2x", together <= 2.2 * alone)


def commands(scratch: Path) -> None:
    def heavy_imports(*arguments: object) -> set[str]:
        log = subprocess.run(
            [sys.executable, "-X", "importtime", *map(str, arguments)], capture_output=True, text=True, check=True
        )
        return {"torch", "librosa", "numba", "streamlit"} & set(log.stderr.split())

    heavy = heavy_imports("-m", "vowelscope", "--help") | heavy_imports("-c", "import vowelscope")
    row(
        "`--help`, `import vowelscope`",
        f"{cost_of([*VOWELSCOPE, '--help']).seconds:.2f} s",
        "",
        "nothing heavy imported",
        not heavy,
    )
    short = inputs.synthetic(scratch, "first", "synthetic-m5", slice(8))[0]
    heavy = heavy_imports("-m", "vowelscope", "analyze", short, "--study", scratch / "first")
    row("First analysis", f"imports {', '.join(heavy) or 'nothing heavy'}", "", "no PyTorch or Numba", not heavy)
    for label, study in (("the demo", "@demo"), ("2,000 recordings", inputs.large_study(scratch / "many").folder)):
        runs = {"report": ["synthetic-f2", "-o", scratch / "r.html"], "export": ["speakers"], "correlations": []}
        seconds = [cost_of([*VOWELSCOPE, name, *rest, "--study", study]).seconds for name, rest in runs.items()]
        row(f"`report`, `export speakers`, `correlations` on {label}", ", ".join(f"{s:.1f} s" for s in seconds))
