"""Visits with given measures and no audio."""

import datetime
from dataclasses import replace

from vowelscope.audio.setup import Setup
from vowelscope.clinic.series import Series, Visit
from vowelscope.measures.definitions import MEASURES
from vowelscope.measures.evidence import Measure

USUAL = {
    "pitch_hz": 180,
    "f0_sd_semitones": 3.0,
    "speaking_rate": 4.0,
    "articulation_rate": 5.0,
    "pause_s": 0.6,
    "pause_sd_s": 0.3,
    "pause_share": 0.2,
    "words_per_answer": 20,
    "latency_s": 0.8,
    "jitter_local": 0.02,
    "shimmer_db": 1.1,
    "loudness": 0.5,
    "vowel_space_ratio": 0.6,
}
STUDIO = Setup(-25, -65, (8, 6, -2, -4, -8), 7800, 26, 6.3)


def visit(factors=None, *, error=0.02, blocks=12, **fields):
    """`factors` multiply the usual values, and `error` is a share of each."""
    values = {name: USUAL.get(name, 1) * (factors or {}).get(name, 1) for name in MEASURES}
    measures = {name: Measure(value, error and error * value, None, blocks) for name, value in values.items()}
    return Visit(**{"id": "", "measures": measures, "speech_s": 100, "setup": STUDIO, "answers": 8} | fields)


def series(*visits, baseline=(), days=None, **fields):
    """They are named v1, v2 and so on, and lie four weeks apart."""
    named = []
    for index, one in enumerate(visits):
        date = datetime.date(2026, 1, 5) + datetime.timedelta(days[index] if days else 28 * index)
        named.append(replace(one, id=f"v{index + 1}", key=f"v{index + 1}", date=date.isoformat()))
    return Series("p7", named, baseline, **fields)
