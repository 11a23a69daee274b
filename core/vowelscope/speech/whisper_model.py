"""Whisper's weights: downloaded and converted once, then read from the cache."""

from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import Lock

import ctranslate2
import numpy as np
from faster_whisper import WhisperModel

from vowelscope.audio.samples import RATE
from vowelscope.common.errors import NoWordsError
from vowelscope.common.progress import Progress
from vowelscope.common.workers import worker_count
from vowelscope.speech.downloads import DownloadError, Published, installed

WHISPER = Published(
    name="Whisper",
    repository="openai/whisper-base",
    revision="e37978b90ca9030d5170a5c07aadb050351a65bb",
    files=["*.json", "*.txt", "model.safetensors"],
    size_bytes=295e6,
    folder="whisper-base-int8",
)
WINDOW = round(20.4 * RATE)  # samples that the encoder hears at once
_loading = Lock()  # so that the recordings of a batch share one copy


class ShortWindowWhisper(WhisperModel):
    """Hears 20 s at a time in place of 30, which is as accurate.

    Attention grows with the square of the window. At this length its buffers are also small enough for the allocator
    to keep, where the kernel would otherwise clear new pages for every layer. So windows are encoded one by one.
    """

    def encode(self, features: np.ndarray) -> ctranslate2.StorageView:
        frames = WINDOW // self.feature_extractor.hop_length
        windows = np.array(features[..., :frames], ndmin=3)
        if self.model.device != "cpu":
            return super().encode(windows)
        encode_one = super().encode
        return ctranslate2.StorageView.from_array(np.concatenate([np.array(encode_one(one)) for one in windows]))


def whisper(progress: Progress) -> WhisperModel:
    """Raises NoWordsError if Whisper is not on this machine and cannot be fetched."""
    try:
        folder = installed(WHISPER, progress, _convert)
    except DownloadError as error:
        raise NoWordsError(
            "There are no words, because Whisper could not be downloaded; "
            "go online once and analyse the recording again."
        ) from error
    with _loading:
        return _load(folder)


@cache
def _load(folder: Path) -> WhisperModel:
    if ctranslate2.get_cuda_device_count():
        # CTranslate2 looks for its cuBLAS only at the first computation, so only a trial shows that the GPU works.
        with suppress(RuntimeError, ValueError):
            model = _on_device(folder, "cuda")
            model.detect_language(np.zeros(RATE, np.float32))
            return model
    return _on_device(folder, "cpu")


def _on_device(folder: Path, device: str) -> WhisperModel:
    return ShortWindowWhisper(str(folder), device, compute_type="int8", cpu_threads=1, num_workers=worker_count())


def _convert(published: Path, converted: Path) -> None:
    from transformers.utils import logging

    logging.disable_progress_bar()
    logging.set_verbosity_error()
    converter = ctranslate2.converters.TransformersConverter(str(published), copy_files=["tokenizer.json"])
    converter.convert(str(converted), quantization="int8")
