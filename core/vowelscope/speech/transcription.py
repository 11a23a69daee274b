"""Words for utterances, from Whisper on this machine."""

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from faster_whisper import BatchedInferencePipeline, WhisperModel

from vowelscope.audio.samples import RATE, gain_to_level
from vowelscope.common.progress import Progress
from vowelscope.common.threads import one_thread
from vowelscope.common.workers import worker_count
from vowelscope.inputs.phonetics import Span
from vowelscope.speech.activity import find_speech
from vowelscope.speech.languages import ENGLISH
from vowelscope.speech.whisper_model import WINDOW, whisper

_PACK = WINDOW  # Whisper's cost is per window, however little of it is speech
_FILL = round(19.5 * RATE)  # in fuller packs it stops before the last words
_GAP = round(0.25 * RATE)
_PACKS_PER_BATCH = 8
_WORDLESS_S = 0.65  # an utterance that goes on longer after its last word has lost some
_LEVEL_DBFS = -24.0
_ENGLISH_CHANCE = 0.15  # low, since an accent draws the guess towards the speaker's first language


@one_thread()
def spoken_language(clips: Sequence[np.ndarray], progress: Progress) -> str:
    """Whisper's code for it, from the fullest pack. Raises NoWordsError where Whisper cannot be had."""
    pieces = [piece for clip in clips for _, piece in _at_most_a_pack(clip)]
    fullest = max(_packs(pieces), key=lambda pack: sum(map(len, pack)))
    likeliest, _, chances = whisper(progress).detect_language(_joined([fullest]))
    return ENGLISH if dict(chances)[ENGLISH] >= _ENGLISH_CHANCE else likeliest


@one_thread()  # the rounding of BLAS changes with its threads, and some words with that
def transcribe(clips: Sequence[np.ndarray], language: str, progress: Progress) -> list[list[Span]]:
    """Each clip's words, timed from its start. Only speech may go in, because Whisper invents words for silence."""
    model = whisper(progress)
    progress("Transcribing", 0)
    pieces = [(index, start_s, piece) for index, clip in enumerate(clips) for start_s, piece in _at_most_a_pack(clip)]
    heard = _with_retries(model, language, [piece for _, _, piece in pieces], progress)
    words: list[list[Span]] = [[] for _ in clips]
    for (index, start_s, _), own in zip(pieces, heard, strict=True):
        words[index] += [word.shifted(start_s) for word in own]
    return words


def _at_most_a_pack(clip: np.ndarray) -> list[tuple[float, np.ndarray]]:
    """A clip that is too long for Whisper, as its stretches of speech with their starts."""
    if len(clip) <= _FILL:
        return [(0.0, clip)]
    stretches = find_speech(clip).tolist() or [(0.0, _FILL / RATE)]
    return [(start_s, clip[round(start_s * RATE) : round(end_s * RATE)]) for start_s, end_s in stretches]


def _with_retries(
    model: WhisperModel, language: str, clips: Sequence[np.ndarray], progress: Progress
) -> list[list[Span]]:
    """Whisper sometimes stops before a pack's last words.

    The second retry takes the clips backwards, since some words, such as a chapter's title, end a pack every time.
    """
    heard = _transcribe_all(model, language, clips, lambda stage, done: progress(stage, 0.9 * done))
    tried = [list(range(len(clips)))]
    for direction in (1, -1):
        skipped = [index for index, clip in enumerate(clips) if len(clip) / RATE - _reach(heard[index]) > _WORDLESS_S]
        skipped = skipped[::direction]
        if skipped and skipped not in tried:
            tried.append(skipped)
            again = _transcribe_all(model, language, [clips[i] for i in skipped], lambda stage, _: progress(stage, 0.9))
            for index, retried in zip(skipped, again, strict=True):
                heard[index] = max(heard[index], retried, key=_reach)
    return heard


def _reach(words: Sequence[Span]) -> float:
    return words[-1].end_s if words else 0.0


def _transcribe_all(
    model: WhisperModel, language: str, clips: Sequence[np.ndarray], progress: Progress
) -> list[list[Span]]:
    packs = list(_packs(clips))
    rounds = math.ceil(len(packs) / (_PACKS_PER_BATCH * worker_count()))
    count = min(len(packs), rounds * worker_count())  # batches of one size, so that the threads end together
    batches = [packs[len(packs) * index // count : len(packs) * (index + 1) // count] for index in range(count)]
    heard: list[list[Span]] = []
    threads = ThreadPoolExecutor(worker_count())
    try:
        for utterances in threads.map(lambda batch: _transcribe_batch(model, language, batch), batches):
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
        pack.append(clip)
    yield pack


def _starts(packs: Sequence[Sequence[np.ndarray]]) -> np.ndarray:
    within = [np.cumsum([0] + [len(clip) + _GAP for clip in pack[:-1]]) for pack in packs]
    return np.concatenate([index * _PACK + starts for index, starts in enumerate(within)])


def _joined(packs: Sequence[Sequence[np.ndarray]]) -> np.ndarray:
    samples = np.zeros(len(packs) * _PACK, np.float32)
    clips = [clip for pack in packs for clip in pack]
    for start, clip in zip(_starts(packs), clips, strict=True):
        samples[start : start + len(clip)] = clip
    return samples * np.float32(gain_to_level(clips, _LEVEL_DBFS))


def _transcribe_batch(model: WhisperModel, language: str, packs: Sequence[Sequence[np.ndarray]]) -> list[list[Span]]:
    starts = _starts(packs) / RATE
    ends = starts + [len(clip) / RATE for pack in packs for clip in pack]
    last_ends = ends[np.cumsum([len(pack) for pack in packs]) - 1]
    segments, _ = BatchedInferencePipeline(model).transcribe(
        _joined(packs),
        language=language,
        beam_size=1,
        max_new_tokens=200,
        word_timestamps=True,
        clip_timestamps=[{"start": index * _PACK / RATE, "end": end} for index, end in enumerate(last_ends)],
    )
    words: list[list[Span]] = [[] for _ in starts]
    for word in (word for segment in segments for word in segment.words or ()):
        # A word's start takes in the pause before it, so its end is the better guide.
        at = max((word.start + word.end) / 2, word.end - 0.15)
        index = int(np.maximum(starts - at, at - ends).argmin())
        start_s, end_s = np.clip([word.start, word.end], starts[index], ends[index]) - starts[index]
        words[index].append(Span(word.word, float(start_s), float(end_s)))
    return words
