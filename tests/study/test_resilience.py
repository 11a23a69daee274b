"""Batches that are killed, and batches on a cluster that loses a worker."""

import json
import os
import subprocess
import sys
import time

import numpy as np
import psutil
import pytest
from benchmarks.browser import VOWELSCOPE, free_port, kill, listening
from speech_samples import write_interview

import vowelscope

KILLS = int(os.environ.get("VOWELSCOPE_TEST_KILLS", "3"))


def corpus(folder, count):
    for index in range(count):
        write_interview(folder, f"r{index}", f"synthetic-f{index % 5 + 2}", turns=14 + index % 3)
    return folder


def test_a_killed_batch_leaves_whole_results_and_resumes(tmp_path, study):
    count, rng = 2 * KILLS, np.random.default_rng(0)
    command = [*VOWELSCOPE, "analyze", corpus(tmp_path / "corpus", count), "--study", study.folder, "--json"]
    for attempt in range(KILLS):
        process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        time.sleep(rng.uniform(0.5, 7))
        while attempt % 2 and process.poll() is None and not (study.folder / "study.sqlite-journal").exists():
            pass  # every other kill lands inside a write
        kill(process)
        assert study._database.rows("PRAGMA integrity_check")[0][0] == "ok"
        for analysis in map(study.load, study.ids()):
            assert len(study.clips(analysis.id, analysis.turns.index)) == len(analysis.turns) >= 14
            assert analysis.scoring.scores[10]
    assert (
        len(subprocess.run(command, check=True, capture_output=True).stdout.splitlines()) == len(study.ids()) == count
    )
    assert [path.name for path in study.folder.iterdir()] == ["study.sqlite"]


def test_a_cluster_that_loses_a_worker_gives_the_local_results(tmp_path, study):
    folder, port = corpus(tmp_path / "corpus", 6), free_port()
    dask, address = [sys.executable, "-m", "dask"], f"tcp://127.0.0.1:{port}"
    local = {o.analysis.id: o.analysis.summary() for o in vowelscope.analyze_files([folder], study)}
    only_loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with listening([*dask, "scheduler", "--port", port, *only_loopback], port):
        workers = [
            psutil.Popen([*dask, "worker", address, "--nthreads", "1", *only_loopback], cwd=tmp_path) for _ in range(2)
        ]
        try:
            command = [*VOWELSCOPE, "analyze", folder, "--scheduler", address, "--study", tmp_path / "remote", "--json"]
            with subprocess.Popen(command, stdout=subprocess.PIPE) as batch:
                lines = [batch.stdout.readline()]
                kill(workers[0])
                lines += batch.stdout.readlines()
        finally:
            for worker in workers:
                kill(worker)
    assert batch.returncode == 0
    remote = {summary["id"]: summary for summary in map(json.loads, lines)}
    assert remote.keys() == local.keys()
    for name, summary in local.items():
        for part in ("markers", "scores", "vowel_tokens"):
            assert remote[name][part] == pytest.approx(summary[part], abs=1e-5)
