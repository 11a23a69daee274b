"""Made-up recordings with chosen measures and set-ups. They have no sound."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
from made_up_people import made_up_analysis

from vowelscope import Labels
from vowelscope.analysis.scoring import scored
from vowelscope.analysis.settings import Provenance
from vowelscope.audio.setup import Setup
from vowelscope.measures.definitions import DEFINITIONS
from vowelscope.measures.evidence import Measure
from vowelscope.networks.bundle import load_with_bundled
from vowelscope.networks.roster import Identity

CORNERS = {"IY": (300, 2300), "AA": (750, 1200), "UW": (350, 900), "EH": (550, 1800)}


def add_measured(study, name, labels=Labels(), *, shifts=None, bandwidth_hz=8000, squeeze=0.0, signal=0.0, words=True):
    """Every measure is 10 with an SD of 1, plus its shift. `squeeze` draws the vowels in; `signal` is in embeddings."""
    sound = len(study.ids())
    rng = np.random.default_rng([sound, 1])
    measures = {key: Measure(10 + rng.normal() + (shifts or {}).get(key, 0), 0.1) for key in DEFINITIONS}
    hertz = np.array(list(CORNERS.values()), float)
    hertz += squeeze * (hertz.mean(0) - hertz) + rng.normal(0, 15, hertz.shape)
    vowels = pd.DataFrame(hertz, columns=["f1_hz", "f2_hz"]).assign(vowel=list(CORNERS), utterance=0)
    analysis = replace(
        _scored(),
        sex=labels.sex,
        duration_s=100.0 + 5 * sound,
        embeddings=made_up_analysis(sound).embeddings + np.float32(signal),
        turns=pd.DataFrame({"start_s": [0.0], "end_s": [1.0], "speaker": ["Participant"], "text": [""]}),
        sums=pd.DataFrame({"aligned_s": [float(words)], "talk_s": [1.0], "latency_count": [0.0]}),
        vowels=vowels.assign(start_s=0.0, end_s=0.1),
        measures=measures,
        setup=Setup(-25 + rng.normal(), -60 + rng.normal(), (0.0,) * 5, bandwidth_hz + rng.normal(0, 50), 20, 8),
    )
    with study.writing():
        register = study.register
        code = labels.person or name
        person = register.person(code) or register.add_person(code, labels.sex, named=True)
        record = register.add(name, person, labels, Provenance(f"sound {sound}"), analysis.duration_s)
        register.revise(record, record.provenance)
        study.analyses.put(record, analysis)


@cache
def _scored():
    """Everyone shares these scores, since scoring each would take most of the time."""
    return scored(made_up_analysis(0), load_with_bundled(None), Identity("stranger")).measured()


def sex_of(number):
    return ("female", "male")[number // 2 % 2]
