"""Fetches Feng & Chaspari's released model from their repositories, at fixed commits and against fixed hashes."""

import hashlib
import tempfile
from collections.abc import Callable
from http.client import HTTPException
from pathlib import Path
from typing import NamedTuple
from urllib.request import urlopen

from vowelscope.common.errors import VowelscopeError
from vowelscope.common.locations import cache_folder

HOST = "https://raw.githubusercontent.com"
VOWEL_CHECKPOINT = "vowel_CNN.pth"
DEPRESSION_CHECKPOINT = "depression_CNN_42.pth"
DEV_SPLIT = "processed_data/dev_split_Depression_AVEC2017.csv"

_METHOD = (
    "HUBBS-Lab-TAMU/ICASSP-2023-Augmented-Knowledge-Driven-Speech-Based-Method-of-Depression-Detection"
    "/e13b0b8a2a1ea5a39a66ec3cb44fb1894679b7ab"
)
_ENSEMBLE = "HUBBS-Lab/speech-depression-ensemble-learning/f5080ab1cbcba654154923b7a235d3cb4f887ea2"
_MOST_BYTES = 2_000_000
_TIMEOUT_S = 30


def participant_numbers(split: bytes) -> bytes:
    """Of a split file, one a line. They say whom the model never trained on; their labels are not needed."""
    first_cells = [line.partition(b",")[0].strip() for line in split.splitlines()]
    return b"\n".join(sorted(cell for cell in first_cells if cell.isdigit()))


class Source(NamedTuple):
    path: str  # on the host
    sha256: str  # of what is kept
    keep: Callable[[bytes], bytes] = bytes


SOURCES = {
    VOWEL_CHECKPOINT: Source(
        f"{_METHOD}/utils/vowel_CNN.pth", "ae8999343adf7952c3320e2edcbadb7a903b8745306f2e3e32927c4d67820fb5"
    ),
    DEPRESSION_CHECKPOINT: Source(
        f"{_ENSEMBLE}/MoE/pretrained_model.pth", "72c9fb959facb8b2391349b5820444459cc1a0dae24d8423ae098661f2743187"
    ),
    DEV_SPLIT: Source(
        f"{_METHOD}/{DEV_SPLIT}",
        "bba8844ff1bb2e9563c79f1bb06363cbb7a3d75d2c278d6db25a37ab35b7f40e",
        participant_numbers,
    ),
}


def fetch_release() -> Path:
    """The folder that holds the release. Only a file that is missing or damaged there is downloaded.

    Raises:
        VowelscopeError: If a file cannot be downloaded, or is not the published one.
    """
    folder = cache_folder() / "released"
    for name, source in SOURCES.items():
        file = folder / name
        if not (file.is_file() and _sha256(file.read_bytes()) == source.sha256):
            _download(source, file)
    return folder


def _download(source: Source, file: Path) -> None:
    url = f"{HOST}/{source.path}"
    try:
        with urlopen(url, timeout=_TIMEOUT_S) as response:
            content = source.keep(response.read(_MOST_BYTES))
        if _sha256(content) != source.sha256:
            raise VowelscopeError(f"{url} is not the file that was published, so it was not kept; try again later.")
        file.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=file.parent, delete=False) as partial:
            partial.write(content)
        Path(partial.name).replace(file)
    except (OSError, HTTPException) as error:
        raise VowelscopeError(
            f"{url} could not be fetched ({error}); check the connection, or save it as {file}."
        ) from error


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
