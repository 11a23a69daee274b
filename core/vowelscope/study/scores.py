"""A study's scores under one model at a time, so that two models' scores never mix."""

from pathlib import Path

import pandas as pd

from vowelscope.common.errors import VowelscopeError
from vowelscope.networks.catalogue import BUNDLED, PLANTED
from vowelscope.study import cohort
from vowelscope.study.store import Study


def model_names(study: Study) -> list[str]:
    """The models whose scores a study can show: its own first, then the bundled ones, and the demo's."""
    names = [study.models.chosen, *BUNDLED]
    if Path(study.models.place_of(PLANTED)).is_dir():
        names.append(PLANTED)
    return list(dict.fromkeys(names))


def scored_speakers(study: Study, model: str | None = None) -> pd.DataFrame:
    """`cohort.speakers` of the recordings that this model has scored, or the study's own.

    Raises:
        VowelscopeError: If the study cannot show a model of that name.
    """
    names = model_names(study)
    if model not in (None, *names):
        raise VowelscopeError(f"The study has no scores of a model called {model}; give {' or '.join(names)}.")
    speakers = cohort.speakers(study, model)
    if speakers.empty:
        return speakers
    commonest = speakers["model"].mode().iloc[0]  # a study of format 1 can hold two models' scores
    return speakers[speakers["model"] == commonest]
