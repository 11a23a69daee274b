"""Words for utterances, from Whisper on this machine."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from faster_whisper import BatchedInferencePipeline, WhisperModel

from vowelscope.audio.samples import RATE, gain_to_level
from vowelscope.common.errors import NoWordsError
from vowelscope.common.progress import Progress
from vowelscope.common.workers import worker_count
from vowelscope.speech.whisper_model import whisper

_PACK = 30 * RATE  # Whisper's cost is per 30 s, however little of it is speech
_FILL = 25 * RATE  # in fuller packs it stops before the last words
_GAP = round(0.25 * RATE)
_PACKS_PER_BATCH = 4
_RETRIES = 2
_WORDLESS_S = 0.65  # an utterance that goes on longer after its last word has lost some
_LEVEL_DBFS = -24.0
_ENGLISH_CHANCE = 0.15  # low, since an accent draws the guess towards the speaker's first language


class _Heard(NamedTuple):
    text: str
    wordless_s: float  # at the end


def transcribe(clips: Sequence[np.ndarray], progress: Progress) -> list[str]:
    """Only speech goes in, because Whisper invents words for silence."""
    model = whisper(progress)
    progress("Transcribing", 0)
    _, _, chances = model.detect_language(_joined([max(_packs(clips), key=lambda pack: sum(map(len, pack)))]))
    if dict(chances)["en"] < _ENGLISH_CHANCE:
        raise NoWordsError(
            "There are no words or vowel tokens, because the speech does not seem to be English.", final=True
        )
    heard = _transcribe_all(model, clips, lambda stage, done: progress(stage, 0.9 * done))
    for _ in range(_RETRIES):  # Whisper sometimes stops before a pack's last words
        skipped = [index for index, utterance in enumerate(heard) if utterance.wordless_s > _WORDLESS_S]
        if 0 < len(skipped) < len(clips):
            again = _transcribe_all(model, [clips[i] for i in skipped], lambda stage, _: progress(stage, 0.9))
            for index, retried in zip(skipped, again, strict=True):
                heard[index] = min(heard[index], retried, key=lambda attempt: attempt.wordless_s)
    return [utterance.text for utterance in heard]


def _transcribe_all(model: WhisperModel, clips: Sequence[np.ndarray], progress: Progress) -> list[_Heard]:
    packs = list(_packs(clips))
    count = min(len(packs), worker_count() * -(-len(packs) // (_PACKS_PER_BATCH * worker_count())))
    batches = [packs[len(packs) * index // count : len(packs) * (index + 1) // count] for index in range(count)]
    heard: list[_Heard] = []
    threads = ThreadPoolExecutor(worker_count())
    try:
        for utterances in threads.map(lambda batch: _transcribe_batch(model, batch), batches):
            heard += utterances
            progress("Transcribing", len(heard) / len(clips))
    finally:
        threads.shutdown(cancel_futures=True)
    return heard


def _packs(clips: Sequence[np.ndarray]) -> Iterator[list[np.ndarray]]:
    pack: list[np.ndarray] = []
    for clip in clips:
        if pack and sum(len(held) + _GAP for held in pack) + len(clip) > _FILL:
            yield pack
            pack = []
        pack.append(clip[:_PACK])
    yield pack


def _starts(packs: Sequence[Sequence[np.ndarray]]) -> np.ndarray:
    within = [np.cumsum([0] + [len(clip) + _GAP for clip in pack[:-1]]) for pack in packs]
    return np.concatenate([index * _PACK + starts for index, starts in enumerate(within)])


def _joined(packs: Sequence[Sequence[np.ndarray]]) -> np.ndarray:
    samples, clips = np.zeros(len(packs) * _PACK, np.float32), [clip for pack in packs for clip in pack]
    for start, clip in zip(_starts(packs), clips, strict=True):
        samples[start : start + len(clip)] = clip
    return samples * np.float32(gain_to_level(clips, _LEVEL_DBFS))


def _transcribe_batch(model: WhisperModel, packs: Sequence[Sequence[np.ndarray]]) -> list[_Heard]:
    starts = _starts(packs) / RATE
    ends = starts + [len(clip) / RATE for pack in packs for clip in pack]
    last_ends = ends[np.cumsum([len(pack) for pack in packs]) - 1]
    segments, _ = BatchedInferencePipeline(model).transcribe(
        _joined(packs),
        language="en",
        beam_size=1,
        max_new_tokens=200,
        word_timestamps=True,
        clip_timestamps=[{"start": index * _PACK / RATE, "end": end} for index, end in enumerate(last_ends)],
    )
    texts, reached = [""] * len(starts), starts.copy()
    for word in (word for segment in segments for word in segment.words or ()):
        # A word's start takes in the pause before it, so its end is the better guide.
        at = max((word.start + word.end) / 2, word.end - 0.15)
        index = int(np.maximum(starts - at, at - ends).argmin())
        texts[index] += word.word
        reached[index] = word.end
    return [_Heard(text.strip(), wordless_s) for text, wordless_s in zip(texts, ends - reached, strict=True)]
