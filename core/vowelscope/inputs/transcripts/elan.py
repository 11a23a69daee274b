"""ELAN's files."""

from collections import defaultdict
from urllib.parse import unquote

from pympi.Elan import Eaf

from vowelscope.common.errors import VowelscopeError
from vowelscope.inputs.files import UserFile
from vowelscope.inputs.names import exact_id
from vowelscope.inputs.phonetics import Span
from vowelscope.inputs.transcripts.tiers import Tier, from_tiers, speaker_and_kind
from vowelscope.inputs.transcripts.types import Transcript


def read_elan(file: UserFile, recording: str = "") -> Transcript:
    """`recording` is the name of the audio file, by which its offset is found where the file links several."""
    try:
        with file.on_disk() as path:
            eaf = Eaf(path, suppress_version_warning=True)
        origin_s = _time_origin_s(file.name, eaf, recording)
        tiers = [_tier(eaf, name, origin_s) for name in eaf.tiers]
    except VowelscopeError:
        raise
    except Exception as error:  # pympi raises bare Exceptions
        raise VowelscopeError(f"{file.name} is not a readable ELAN file; save it again from ELAN.") from error
    return from_tiers(file.name, tiers)


def _time_origin_s(name: str, eaf: Eaf, recording: str) -> float:
    """Where in the recording ELAN's clock starts."""
    media = eaf.media_descriptors
    urls = [unquote(medium.get("MEDIA_URL", "")).casefold() for medium in media]
    same_file = [medium for medium, url in zip(media, urls, strict=True) if url.endswith(f"/{recording.casefold()}")]
    same_name = [medium for medium, url in zip(media, urls, strict=True) if exact_id(url) == exact_id(recording)]
    sound = [medium for medium in media if medium.get("MIME_TYPE", "").startswith("audio")]
    origins = {int(medium.get("TIME_ORIGIN", 0)) for medium in same_file or same_name or sound or media}
    if len(origins) > 1:
        raise VowelscopeError(
            f"{name} links recordings that start at different times; give the audio the name that it has in ELAN."
        )
    return max(origins, default=0) / 1000


def _tier(eaf: Eaf, name: str, origin_s: float) -> Tier:
    aligned, references, attributes, _ = eaf.tiers[name]
    _, kind = speaker_and_kind(name)
    linguistic_type = attributes.get("LINGUISTIC_TYPE_REF", "")
    if eaf.linguistic_types.get(linguistic_type, {}).get("CONTROLLED_VOCABULARY_REF") and kind != "phones":
        kind = "other"
    elif kind == "unnamed" and not linguistic_type.startswith("default"):
        kind = speaker_and_kind(linguistic_type)[1]
    texts = {annotation: [text] for annotation, (_, _, text, _) in aligned.items()} or _referring_texts(eaf, name)
    if references and kind in ("words", "phones"):  # these have only their parent's times
        kind = "unnamed" if kind == "words" else "other"
    spans = []
    for annotation, parts in texts.items():
        start, end, _, _ = eaf.tiers[eaf.annotations[annotation]][0][annotation]
        if None not in (eaf.timeslots[start], eaf.timeslots[end]):
            span = Span(" ".join(parts), eaf.timeslots[start] / 1000, eaf.timeslots[end] / 1000)
            spans.append(span.shifted(origin_s))
    return Tier(name, _speaker(eaf, name), kind, spans, dependent=bool(attributes.get("PARENT_REF")))


def _speaker(eaf: Eaf, tier: str) -> str | None:
    attributes = eaf.tiers[tier][2]
    parent = attributes.get("PARENT_REF")
    named, kind = speaker_and_kind(tier)
    if attributes.get("PARTICIPANT") or not parent:
        return attributes.get("PARTICIPANT") or named
    return _speaker(eaf, parent) or (None if kind == "unnamed" else named)


def _referring_texts(eaf: Eaf, tier: str) -> dict[str, list[str]]:
    """A tier's texts, by the annotation further up that has their times."""
    texts = defaultdict(list)
    for parent, text, _, _ in eaf.tiers[tier][1].values():
        for _ in eaf.tiers:  # no chain is longer
            references = eaf.tiers[eaf.annotations[parent]][1]
            if parent not in references:
                break
            parent = references[parent][0]
        texts[parent].append(text or "")
    return texts
