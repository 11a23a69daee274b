"""Forced alignment of one utterance with PocketSphinx. It can crash, so it runs in a worker."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from pocketsphinx import Decoder

from vowelscope.audio.samples import RATE, gain_to_level, to_pcm16
from vowelscope.common.workers import start_each, worker_count
from vowelscope.inputs.phonetics import VOWELS, Alignment, Span
from vowelscope.speech.languages import ENGLISH
from vowelscope.speech.pronunciation import pronounce, spoken_words

_FRAMES_PER_S = 100
_SCORED_EVERY = 3
_LEVEL_DBFS = -26.0
_SHORTEST_WORD_S = 0.03
_ENGLISH_SHARE = 0.7
_FEWEST_TELLING_WORDS = 20
_pronounced: set[str] = set()  # words added to this process's dictionary


def align(clip: np.ndarray, text: str, start_s: float = 0.0) -> Alignment | None:
    """None where there are no words, or no path through the sound fits them.

    The aligner scores only every third frame. Counting those from the start of the recording, which lies `start_s`
    before the clip, gives the same vowels wherever the utterance was cut.
    """
    words = [word for word in spoken_words(text) if _learn(word)]
    if not words or len(clip) / RATE < len(words) * _SHORTEST_WORD_S:
        return None
    decoder = _decoder()
    lead = round(start_s * RATE) % (_SCORED_EVERY * RATE // _FRAMES_PER_S)
    pcm = to_pcm16(np.pad(clip, (lead, 0), "reflect") * gain_to_level([clip], _LEVEL_DBFS)).tobytes()
    decoder.reinit_feat()  # or the result would depend on the utterances before
    decoder.set_align_text(" ".join(words))
    try:
        _decode(decoder, pcm)
        if decoder.hyp() is None:
            return None
        decoder.set_alignment()
        _decode(decoder, pcm)
    except RuntimeError:
        return None
    return _read_alignment(decoder, lead / RATE)


def warm_up() -> None:
    """Has the workers start and load the aligner, while the caller reads the audio."""
    start_each(dictionary_share, [("a",)] * worker_count(), per_task=1)


def is_english(texts: Sequence[str], language: str | None) -> bool:
    """By the language where it is known, and else by the words. It waits for a worker."""
    if language:
        return language == ENGLISH
    text = " ".join(texts)[:5000]
    share = next(start_each(dictionary_share, [(text,)])) or 0.0
    return len(text.split()) < _FEWEST_TELLING_WORDS or share >= _ENGLISH_SHARE


def dictionary_share(text: str) -> float:
    """How many of the words are English, as far as the aligner's dictionary can tell."""
    words = spoken_words(text)
    return sum(word not in _pronounced and bool(_decoder().lookup_word(word)) for word in words) / max(len(words), 1)


def _read_alignment(decoder: Decoder, lead_s: float) -> Alignment | None:
    def span(label: str, start: int, duration: int) -> Span:
        return Span(label, max(start / _FRAMES_PER_S - lead_s, 0), (start + duration) / _FRAMES_PER_S - lead_s)

    # Entries are only valid while their iterator stands on them, so each is copied at once.
    alignment = decoder.get_alignment()
    words = [(w.name, w.start, w.duration, w.score) for w in alignment.words() if w.name[0] not in "<["]
    vowels = [span(p.name, p.start, p.duration) for p in alignment.phones() if p.name in VOWELS]
    if not words:
        return None
    return Alignment(
        [span(name.partition("(")[0], start, duration) for name, start, duration, _ in words],
        vowels,
        sum(word[3] for word in words) / sum(word[2] for word in words),
    )


def _learn(word: str) -> bool:
    decoder = _decoder()
    if not decoder.lookup_word(word) and (phones := pronounce(word)):
        decoder.add_word(word, " ".join(phones), update=False)
        _pronounced.add(word)
    return bool(decoder.lookup_word(word))


def _decode(decoder: Decoder, pcm: bytes) -> None:
    decoder.start_utt()
    decoder.process_raw(pcm, full_utt=True)
    decoder.end_utt()


@cache
def _decoder() -> Decoder:
    # The default beams lose one utterance in five. ds and topn cut the cost of scoring the Gaussians to a third.
    return Decoder(
        lm=None, loglevel="FATAL", bestpath=False, beam=1e-100, wbeam=1e-80, pbeam=1e-100, ds=_SCORED_EVERY, topn=3
    )
