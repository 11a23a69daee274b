"""The LibriSpeech excerpt that the bundled networks and reference ranges come from."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Memory

from vowelscope.audio.decoding import read_audio
from vowelscope.audio.samples import gain_to_level
from vowelscope.common.locations import cache_folder
from vowelscope.common.workers import start_each
from vowelscope.inputs.phonetics import Alignment
from vowelscope.speech.alignment import align

# No network trains on these. The first two are the participants of the test interviews.
HELD_OUT_READERS = frozenset({"1088", "163", "32", "7312"})


@dataclass(frozen=True)
class Clip:
    path: Path
    reader: str
    sex: str
    text: str

    def samples(self) -> np.ndarray:
        """At the model's level."""
        samples = read_audio(self.path).mixed()
        return samples * gain_to_level([samples])


def list_clips(data: Path) -> list[Clip]:
    folder = data / "librispeech"
    manifest = pd.read_csv(folder / "manifest.csv", dtype=str, keep_default_na=False)
    return [Clip(folder / row.path, row.speaker, row.sex, row.text) for row in manifest.itertuples()]


def align_clips(clips: list[Clip]) -> list[Alignment | None]:
    """Cached, since it takes minutes and several steps of a rebuild need it."""
    return Memory(cache_folder() / "rebuild", verbose=0).cache(_align_clips)(clips)


def _align_clips(clips: list[Clip]) -> list[Alignment | None]:
    return list(start_each(align, [(clip.samples(), clip.text) for clip in clips]))
