"""The command's process ends with its own words and status, and no library's report of leaks."""

import subprocess

from benchmarks.browser import VOWELSCOPE
from speech_samples import AUDIO

from vowelscope import export_table
from vowelscope.study.export import to_csv


def finished(*arguments):
    process = subprocess.run([*VOWELSCOPE, *arguments], capture_output=True, encoding="utf-8", check=False)
    assert "leaked" not in process.stderr
    return process


def test_after_training(demo_copy):
    before = set(demo_copy.models.kept())
    process = finished("train", "--study", demo_copy.folder, "--target", "style", "--n", "10", "--seeds", "1")
    [model] = set(demo_copy.models.kept()) - before
    assert (process.returncode, process.stdout.strip()) == (0, str(model))


def test_after_a_recording_that_fails_midway(tmp_path, study):
    (tmp_path / "cut.flac").write_bytes(AUDIO.read_bytes()[:200_000])
    process = finished("analyze", tmp_path / "cut.flac", "--study", study.folder)
    assert process.returncode == 1
    assert "cut.flac" in process.stderr


def test_after_a_mistyped_command():
    process = finished("analyse-this")
    assert process.returncode == 2
    assert "No such command" in process.stderr


def test_long_output_arrives_whole(demo):
    process = finished("export", "vowels", "--study", "@demo")
    assert process.stdout.splitlines() == to_csv(export_table(demo, "vowels")).splitlines()
