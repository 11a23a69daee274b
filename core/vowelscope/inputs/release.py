"""Feng & Chaspari's release: the embeddings of DAIC-WOZ's train and dev participants."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vowelscope.common.errors import VowelscopeError
from vowelscope.inputs.files import UserFile
from vowelscope.inputs.label_reading import read_label_tables
from vowelscope.inputs.labels import Labels

_ARRAYS = ("feature_fc1", "saliency", "length")


class ReleasedParticipant(NamedTuple):
    id: str
    labels: Labels
    embeddings: np.ndarray
    saliency: np.ndarray
    frames: np.ndarray  # log-mel frames per utterance


def read_release(folder: Path) -> Iterator[ReleasedParticipant]:
    data = folder if (folder / _ARRAYS[0]).is_dir() else folder / "processed_data"
    splits = [data / f"{split}_split_Depression_AVEC2017.csv" for split in ("train", "dev")]
    if not all(path.is_file() for path in splits):
        raise VowelscopeError(
            f"{folder} has no processed_data folder with the two split files; give the top folder of the release."
        )
    for row in read_label_tables([UserFile.read(path) for path in splits], visits=[]).rows:
        yield ReleasedParticipant(row.id, row.labels, *_arrays(data, row.id))


def _arrays(data: Path, participant: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    damaged = VowelscopeError(
        f"The files {participant}.npy under {data} are missing or damaged; clone the release again."
    )
    try:
        embeddings, saliency, frames = (
            np.load(data / name / f"{participant}.npy").astype(np.float32) for name in _ARRAYS
        )
    except (OSError, ValueError, EOFError) as error:
        raise damaged from error
    if embeddings.shape != (saliency.size, 128) or frames.size != saliency.size or not np.isfinite(embeddings).all():
        raise damaged
    return embeddings, saliency.ravel(), frames.ravel()
