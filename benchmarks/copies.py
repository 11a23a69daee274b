"""How alike the fingerprints of copies are, and of different recordings: `python -m benchmarks.copies DATA`."""

import sys
import tempfile
from itertools import combinations
from pathlib import Path

import av
import numpy as np
import soxr

from vowelscope.audio.decoding import read_audio
from vowelscope.audio.fingerprint import fingerprint
from vowelscope.audio.samples import RATE

_ENCODINGS = {"a.m4a": ("aac", 44_100), "a.aac": ("aac", 16_000), "a.mp3": ("mp3", 22_050), "a.opus": ("libopus", 8000)}
_LENGTHS_S = (5, 15, 60)
_RECORDINGS = 12


def encoded(samples: np.ndarray, path: Path) -> np.ndarray:
    codec, rate = _ENCODINGS[path.name]
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate, layout="mono", bit_rate=32_000)
        frame = av.AudioFrame.from_ndarray(soxr.resample(samples / 4, RATE, rate)[None], "flt", "mono")
        frame.sample_rate = rate
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return read_audio(path).mixed()


def main(data: Path, scratch: Path) -> None:
    """The actors all say the same sentences on one microphone, and are cut to one length."""
    files = sorted((data / "acted_english").glob("*.opus"))[:_RECORDINGS] + sorted(data.glob("interviews/*/*.flac"))
    recordings = [read_audio(file).mixed() for file in files]
    for length_s in _LENGTHS_S:
        cuts = [samples[: length_s * RATE] for samples in recordings if len(samples) >= length_s * RATE]
        prints = [fingerprint(cut) for cut in cuts]
        copies = [
            original.likeness(fingerprint(encoded(cut, scratch / name)))
            for cut, original in zip(cuts, prints, strict=True)
            for name in _ENCODINGS
        ]
        others = [first.likeness(second) for first, second in combinations(prints, 2)]
        print(f"{length_s} s: {len(copies)} copies from {min(copies):.3f}; {len(others)} others to {max(others):.3f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), Path(temporary))
