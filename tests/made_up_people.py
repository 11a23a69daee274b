"""Recordings without audio, whose made-up embeddings carry their label. They are stored in milliseconds."""

import numpy as np
import pandas as pd

from vowelscope import Analysis, Labels
from vowelscope.analysis.settings import Provenance
from vowelscope.networks.catalogue import RELEASED_ENCODER
from vowelscope.study.arrival import Arrival


def made_up_analysis(sound, depressed=False, utterances=12):
    """The same number gives the same `sound`."""
    embeddings = np.random.default_rng(sound).normal(size=(utterances, 128)) + 0.4 * depressed
    times = np.arange(float(utterances))
    table = pd.DataFrame({"start_s": times, "end_s": times + 1, "text": "", "saliency": 1.0, "turn": -1})
    return Analysis(
        "",
        None,
        float(utterances),
        table.assign(excluded=False, note=""),
        embeddings.astype(np.float32),
        RELEASED_ENCODER,
        provenance=Provenance(f"sound {sound}"),
    )


def add_made_up(study, name, sound, labels=Labels(), utterances=12):
    analysis = made_up_analysis(sound, bool(labels.depressed), utterances)
    return Arrival(study, name, labels).finish(analysis).record


def add_made_up_people(study, count, name_of="p{}".format, person_of=lambda number: None):
    for number in range(count):
        labels = Labels(("female", "male")[number // 2 % 2], 15 * (number % 2), person_of(number))
        add_made_up(study, name_of(number), number, labels)
