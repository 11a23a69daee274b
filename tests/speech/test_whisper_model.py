"""Where Whisper runs. The GPUs are stand-ins, which fail with CTranslate2's errors and at the same steps."""

import pytest
from speech_samples import ROWS, SAMPLES
from threadpoolctl import threadpool_info

from vowelscope.audio.samples import RATE
from vowelscope.common.progress import silent
from vowelscope.speech import whisper_model
from vowelscope.speech.transcription import transcribe

NO_CUBLAS = RuntimeError("Library libcublas.so.12 is not found or cannot be loaded")
OLD_DRIVER = RuntimeError("CUDA failed with error CUDA driver version is insufficient for CUDA runtime version")
NO_INT8 = ValueError("Requested int8 compute type, but the target device or backend do not support it")


@pytest.mark.parametrize(
    ("on_loading", "on_running", "expected"),
    [(None, NO_CUBLAS, "cpu"), (OLD_DRIVER, None, "cpu"), (NO_INT8, None, "cpu"), (None, None, "cuda")],
    ids=["no cuBLAS", "old driver", "no int8", "working"],
)
def test_whisper_uses_a_gpu_only_if_it_works(whisper, monkeypatch, on_loading, on_running, expected):
    class StandIn(whisper_model.ShortWindowWhisper):
        def __init__(self, folder, device, **settings):
            if device == "cuda" and on_loading:
                raise on_loading
            super().__init__(folder, "cpu", **settings)
            self.asked_for = device

        def encode(self, features):
            if self.asked_for == "cuda" and on_running:
                raise on_running
            return super().encode(features)

    monkeypatch.setattr("ctranslate2.get_cuda_device_count", lambda: 1)
    monkeypatch.setattr(whisper_model, "ShortWindowWhisper", StandIn)
    monkeypatch.setattr(whisper_model, "_load", whisper_model._load.__wrapped__)  # past the cache
    start_s, end_s, *_ = ROWS[1]
    [words] = transcribe([SAMPLES[round(start_s * RATE) : round(end_s * RATE)]], "en", silent)
    assert "young man" in "".join(word.label for word in words)
    assert whisper_model.whisper(silent).asked_for == expected


def test_features_are_rounded_alike_on_any_number_of_cores(whisper, monkeypatch):
    encode = whisper.encode
    threads = set()

    def note_threads(features):
        threads.update(pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas")
        return encode(features)

    monkeypatch.setattr(whisper, "encode", note_threads)
    transcribe([SAMPLES[: 3 * RATE]], "en", silent)
    assert threads == {1}
