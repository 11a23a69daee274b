"""Whisper's weights: downloaded and converted once, then read from the cache."""

import tempfile
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import cache
from pathlib import Path

import ctranslate2
import numpy as np
from faster_whisper import WhisperModel
from filelock import FileLock

from vowelscope.audio.samples import RATE
from vowelscope.common.errors import NoWordsError
from vowelscope.common.locations import cache_folder
from vowelscope.common.progress import Progress
from vowelscope.common.workers import worker_count

_REPOSITORY = "openai/whisper-base"
_DOWNLOAD_BYTES = 295e6  # only for the progress bar


def whisper(progress: Progress) -> WhisperModel:
    folder = cache_folder() / "whisper-base-int8"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not folder.is_dir():
            _install(folder, progress)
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
    return WhisperModel(str(folder), device, compute_type="int8", cpu_threads=1, num_workers=worker_count())


def _install(folder: Path, progress: Progress) -> None:
    from huggingface_hub import snapshot_download

    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch, ThreadPoolExecutor(1) as thread:
        published, converted = Path(scratch) / "published", Path(scratch) / "converted"
        files = ["*.json", "*.txt", "model.safetensors"]
        download = thread.submit(snapshot_download, _REPOSITORY, local_dir=published, allow_patterns=files)
        while wait([download], 0.5).not_done:
            progress("Downloading Whisper, once", min(_bytes_in(published) / _DOWNLOAD_BYTES, 1))
        if download.exception():
            raise NoWordsError(
                "There are no words, because Whisper could not be downloaded; "
                "go online once and analyse the recording again."
            ) from download.exception()
        progress("Preparing Whisper, once", 0)
        converter = ctranslate2.converters.TransformersConverter(str(published), copy_files=["tokenizer.json"])
        converter.convert(str(converted), quantization="int8")
        converted.rename(folder)


def _bytes_in(folder: Path) -> int:
    try:
        return sum(file.stat().st_size for file in folder.rglob("*"))
    except FileNotFoundError:  # a finished part was renamed
        return 0
