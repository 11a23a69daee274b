"""Praat's TextGrids and ELAN's files, where a tier is a speaker, or a speaker's words or phones."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from praatio.utilities.errors import PraatioException
from praatio.utilities.textgrid_io import parseTextgridStr
from pympi.Elan import Eaf

from vowelscope.common.errors import VowelscopeError
from vowelscope.inputs.phonetics import Span
from vowelscope.inputs.text import check_size, read_text
from vowelscope.inputs.transcripts.types import Transcript, Turn, merge_at_pauses

_KINDS = {
    "phones": r"phones?|phonemes?|segments?|vowels?|mau",
    "words": r"words?|ort(?:-mau)?",
    "turns": r"utterances?|phrases?|sentences?|transcript(?:ion)?|text|speech|turns?|default|tx",
    "other": r"notes?|comments?|translations?|gloss(?:es)?|syllables?|noises?|events?|kan(?:-mau)?",
}
_SILENCE = {"", "sp", "sil", "spn", "<sil>", "<eps>", "<p:>", "{sl}", "#", "_"}
_LONGEST_TYPICAL_PHONE_S = 0.6


def read_textgrid(path: Path) -> Transcript:
    try:
        tiers = [
            (tier["name"], [Span(label, float(start), float(end)) for start, end, label in tier["entries"]])
            for tier in parseTextgridStr(read_text(path) + "\n")["tiers"]
            if tier["class"] == "IntervalTier"
        ]
    except (PraatioException, ValueError, LookupError, TypeError) as error:
        raise VowelscopeError(
            f"{path.name} is not a readable TextGrid; save it again from Praat as a text file."
        ) from error
    return _from_tiers(path, [(*_speaker_and_kind(name), spans) for name, spans in tiers])


def read_elan(path: Path) -> Transcript:
    check_size(path)
    try:
        eaf = Eaf(str(path), suppress_version_warning=True)
        tiers = []
        for name, (annotations, _, attributes, _) in eaf.tiers.items():
            speaker, kind = _speaker_and_kind(name)
            times = [(eaf.timeslots[start], eaf.timeslots[end], text) for start, end, text, _ in annotations.values()]
            spans = [Span(text or "", a / 1000, b / 1000) for a, b, text in times if None not in (a, b)]
            if kind != "turns" or not attributes.get("PARENT_REF"):
                tiers.append((attributes.get("PARTICIPANT") or speaker, kind, spans))
    except Exception as error:  # pympi raises bare Exceptions
        raise VowelscopeError(f"{path.name} is not a readable ELAN file; save it again from ELAN.") from error
    return _from_tiers(path, tiers)


def _speaker_and_kind(tier: str) -> tuple[str | None, str]:
    """`Anna - words` and `words@Anna` are Anna's words; plain `words` are nobody's in particular."""
    name = tier.strip('" ')
    for kind, pattern in _KINDS.items():
        if match := re.fullmatch(rf"(?:(.+?)[\s_:/-]+)?(?:{pattern})(?:[\s_:@-]+(.+))?", name, re.IGNORECASE):
            return match[1] or match[2], kind
    return name or None, "turns"


def _from_tiers(path: Path, tiers: Iterable[tuple[str | None, str, list[Span]]]) -> Transcript:
    found: dict[str, dict[str | None, list[Span]]] = defaultdict(dict)
    for speaker, kind, spans in tiers:
        spoken = sorted((s for s in spans if s.label.strip().lower() not in _SILENCE), key=lambda s: s.start_s)
        if spoken:
            # `segments` may be phones or utterances.
            long = sum(s.end_s - s.start_s for s in spoken) / len(spoken) > _LONGEST_TYPICAL_PHONE_S
            found["turns" if kind == "phones" and long else kind].setdefault(speaker, spoken)
    spoken_by, words, phones = found["turns"], found["words"], found["phones"]
    turns = [Turn(s.start_s, s.end_s, speaker, s.label) for speaker, spans in spoken_by.items() for s in spans]
    for speaker in [*words, *(name for name in phones if name not in words)]:
        if speaker not in spoken_by and not (speaker is None and spoken_by):
            turns += merge_at_pauses(words.get(speaker) or [p._replace(label="") for p in phones[speaker]], speaker)
    return Transcript(path.name, turns, words=words, phones=phones)
