"""The tiers of Praat and ELAN: a tier is a speaker's speech, words or phones, or else not speech."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from vowelscope.inputs.names import listed
from vowelscope.inputs.phonetics import Span, with_sampa_converted
from vowelscope.inputs.transcripts.types import Transcript, Turn, merge_at_pauses

_KINDS = {
    "other": r"notes?|comments?|translations?|gloss(?:es)?|syllables?|noises?|events?|gestures?|gaze|head|hands?"
    r"|posture|face|nods?|actions?|non-?verbal|laughter|topics?|tasks?|sections?|codes?|coding|emotions?|reference"
    r"|morph(?:eme)?s?|(?:kan|kas)(?:-mau)?|mas|tro(?:-mau)?",
    "phones": r"phones?|phonemes?|segments?|vowels?|mau",
    "words": r"words?|ort(?:-mau)?",
    "turns": r"utterances?|phrases?|sentences?|transcript(?:ion)?|text|speech|turns?|default|tx|orthography|trn",
}
_TOOLBOX_TIER = re.compile(r"(?:ref|id|ft|fte|fn|mb|ge|gl|ps|pos|nt)(?:@(.+))?")  # lower case: FT may be initials
_NAMES_OF_SPEAKERS = re.compile(r"speakers?|spk(?:-mau)?|spd", re.IGNORECASE)
_SILENCE = {"", "sp", "sil", "spn", "<sil>", "<eps>", "<p:>", "<p>", "<usb>", "<nib>", "{sl}", "#", "_"}
_LONGEST_TYPICAL_PHONE_S = 0.6
_MOST_SHARED = 0.5


class Tier(NamedTuple):
    name: str
    speaker: str | None
    kind: str  # a key of _KINDS, or "unnamed" for a tier that only bears a name
    spans: list[Span]
    dependent: bool = False  # on another tier, in ELAN


def speaker_and_kind(tier: str) -> tuple[str | None, str]:
    """`Anna - words` and `words@Anna` are Anna's words; plain `words` are nobody's in particular."""
    name = tier.strip('" ')
    if match := _TOOLBOX_TIER.fullmatch(name):
        return match[1], "other"
    for kind, pattern in _KINDS.items():
        if re.fullmatch(pattern, name, re.IGNORECASE):
            return None, kind
    for kind, pattern in _KINDS.items():
        suffixed = re.fullmatch(rf"(.+?)[\s_:/(-]+(?:{pattern})\)?(?:[\s_:@-]+.+)?", name, re.IGNORECASE)
        prefixed = re.fullmatch(rf"(?:{pattern})[\s_:@-]+(.+)", name, re.IGNORECASE)
        if match := suffixed or prefixed:
            return match[1], kind
    return name or None, "unnamed"


def from_tiers(file_name: str, tiers: Sequence[Tier]) -> Transcript:
    filled = [tier for tier in map(_without_silence, tiers) if tier.spans]
    who_speaks = next((tier for tier in filled if _names_the_speakers(tier, filled)), None)
    rivals: dict[tuple[str, str | None], list[Tier]] = defaultdict(list)
    for tier in filled:
        if tier is not who_speaks:
            rivals["turns" if tier.kind == "unnamed" else tier.kind, tier.speaker].append(tier)
    found: dict[str, dict[str | None, list[Span]]] = defaultdict(dict)
    unread: list[Tier] = []
    for (kind, speaker), group in rivals.items():
        read = [] if kind == "other" else _tiers_to_read(group)
        unread += [tier for tier in group if not any(tier is other for other in read)]
        if read:
            found[kind][speaker] = sorted((span for tier in read for span in tier.spans), key=_start)
    phones = {speaker: with_sampa_converted(spans) for speaker, spans in found["phones"].items()}
    turns = _turns(found["turns"], found["words"], phones, who_speaks)
    names = listed([tier.name for tier in unread])
    notices = (f"Not read as speech, of the tiers in {file_name}: {names}.",) if unread else ()
    return Transcript(file_name, turns, words=found["words"], phones=phones, notices=notices)


def _start(span: Span) -> float:
    return span.start_s


def _without_silence(tier: Tier) -> Tier:
    spans = sorted((span for span in tier.spans if span.label.strip().lower() not in _SILENCE), key=_start)
    # `segments` may be phones or utterances.
    is_long = spans and fmean(span.end_s - span.start_s for span in spans) > _LONGEST_TYPICAL_PHONE_S
    return tier._replace(spans=spans, kind="unnamed" if tier.kind == "phones" and is_long else tier.kind)


def _names_the_speakers(tier: Tier, tiers: Sequence[Tier]) -> bool:
    """Its labels are names, for another tier that holds what was said."""
    has_text = any(other.speaker is None and other.kind in ("turns", "words") for other in tiers)
    return has_text and bool(_NAMES_OF_SPEAKERS.fullmatch(tier.name))


def _tiers_to_read(rivals: Sequence[Tier]) -> list[Tier]:
    """Of one speaker's tiers: the likeliest to be speech, and those that carry it on under the same name."""
    best = max(rivals, key=_likeness_to_speech)
    namesakes = [tier for tier in rivals if tier is not best and tier.name.casefold() == best.name.casefold()]
    return [best, *(tier for tier in namesakes if _share_within(tier.spans, best.spans) < _MOST_SHARED)]


def _likeness_to_speech(tier: Tier) -> tuple[bool, bool, bool, int]:
    """Tiers of codes or running numbers have few different words."""
    words = {word for span in tier.spans for word in span.label.casefold().split() if not any(map(str.isdigit, word))}
    is_varied = len(words) >= len(tier.spans) / 4 and any(" " in span.label.strip() for span in tier.spans)
    return is_varied and bool(words), tier.kind != "unnamed", bool(words) and not tier.dependent, len(words)


def _share_within(spans: Sequence[Span], others: Sequence[Span]) -> float:
    return fmean(_label_at(others, span) is not None for span in spans)


def _label_at(spans: Sequence[Span], span: Span) -> str | None:
    """Of the one of `spans` that holds the middle of `span`."""
    middle_s = (span.start_s + span.end_s) / 2
    index = bisect_right(spans, middle_s, key=_start) - 1
    return spans[index].label if index >= 0 and middle_s < spans[index].end_s else None


def _turns(
    spoken_by: dict[str | None, list[Span]],
    words: dict[str | None, list[Span]],
    phones: dict[str | None, list[Span]],
    who_speaks: Tier | None,
) -> list[Turn]:
    """From the tiers of utterances, or else by joining a speaker's words or phones at pauses."""

    def speaker_of(span: Span, speaker: str | None) -> str | None:
        return speaker or (_label_at(who_speaks.spans, span) if who_speaks else None)

    turns = []
    for speaker, spans in spoken_by.items():
        turns += [Turn(span.start_s, span.end_s, speaker_of(span, speaker), span.label) for span in spans]
    for speaker in dict.fromkeys([*words, *phones]):
        if speaker in spoken_by or (speaker is None and spoken_by):
            continue
        by_name = defaultdict(list)
        for span in words.get(speaker) or [phone._replace(label="") for phone in phones[speaker]]:
            by_name[speaker_of(span, speaker)].append(span)
        turns += [turn for name, spans in by_name.items() for turn in merge_at_pauses(spans, name)]
    return turns
