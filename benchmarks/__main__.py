"""Prints each benchmark beside its baseline and target: `make bench`, or `make bench ROWS="clicks batch"`."""

import sys
import tempfile
from pathlib import Path

from benchmarks import pages, pipeline, studies, training

BENCHMARKS = (
    pipeline.analysis, pipeline.batch, pipeline.two_at_once, training.cross_validation, pipeline.commands,
    pages.cold_start, pages.clicks, pages.through_the_page, pages.large_study, pages.visitors,
    studies.reading, studies.editing, studies.migrating,
)  # fmt: skip

if __name__ == "__main__":
    print("| Work | Result | Baseline | Target | |\n|---|---|---|---|---|")
    for benchmark in BENCHMARKS:
        if benchmark.__name__ in sys.argv[1:] or not sys.argv[1:]:
            with tempfile.TemporaryDirectory() as scratch:
                benchmark(Path(scratch))
