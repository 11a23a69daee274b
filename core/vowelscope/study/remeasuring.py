"""Measures a stored recording again for another sex, which changes few of its measures and none of its tables."""

from vowelscope.measures.definitions import DEFINITIONS
from vowelscope.measures.pooling import FromSums
from vowelscope.study.store import Record, Study


def remeasure_for_sex(study: Study, record: Record) -> None:
    """In the caller's transaction. A measure that follows from sums never sees the sex."""
    analysis = study.analyses.load_part(record, ["turns", "sums", "tracks"])
    if not analysis.has_audio:
        return
    speech = analysis.kept_speech
    measures = dict(analysis.measures)
    for name, definition in DEFINITIONS.items():
        if (
            name in measures
            and not isinstance(definition.compute, FromSums)
            and not definition.spoiler(analysis.faults)
        ):
            measures[name] = definition.compute(speech)
    study.analyses.put_measures(record, measures)
