"""Where the vowels lie for each group, and how far each shifts, with the person as the unit."""

import numpy as np
import pandas as pd

from vowelscope.stats.intervals import t_quantile

SCALES = {"Hz": "Hz", "Bark": "Bark", "Lobanov": "z"}  # and their units
FORMANTS = ["f1_hz", "f2_hz"]
FEWEST_FOR_AN_INTERVAL = 3


def rescale(
    points: pd.DataFrame, scale: str, centre: pd.DataFrame | pd.Series, spread: pd.DataFrame | pd.Series
) -> pd.DataFrame:
    """Lobanov's scale takes the centre and spread of the speaker's vowel means, so that frequent vowels do not
    outweigh rare ones.
    """
    hertz = points[FORMANTS]
    if scale == "Bark":
        return points.assign(**(26.81 * hertz / (1960 + hertz) - 0.53))  # Traunmüller 1990
    if scale == "Lobanov":
        return points.assign(**((hertz - centre) / spread))
    return points


def recording_means(vowel_means: pd.DataFrame, scale: str) -> pd.DataFrame:
    """`cohort.vowel_means` on a scale."""
    by_recording = vowel_means.groupby("id")[FORMANTS]
    scaled = rescale(vowel_means, scale, by_recording.transform("mean"), by_recording.transform("std"))
    return scaled.dropna(subset=FORMANTS)


def person_means(means: pd.DataFrame, speakers: pd.DataFrame, groups: pd.Series) -> pd.DataFrame:
    """A row per sex, group, vowel and person, from `recording_means`."""
    table = means.join(speakers[["person", "sex"]].assign(group=groups), "id", how="inner")
    return table.groupby(["sex", "group", "vowel", "person"], as_index=False)[FORMANTS].mean()


def shifts(means: pd.DataFrame, first: str, second: str) -> pd.DataFrame:
    """The second group's mean less the first's, for each sex, vowel and formant. A person may be in both groups."""
    pair = means[means["group"].isin([first, second])]
    rows = []
    for (sex, vowel), own in pair.groupby(["sex", "vowel"]):
        in_second = (own["group"] == second).to_numpy()
        persons = pd.factorize(own["person"])[0]
        if min(in_second.sum(), (~in_second).sum()) < FEWEST_FOR_AN_INTERVAL:
            continue
        for formant, column in zip(("F1", "F2"), FORMANTS, strict=True):
            shift, low, high = difference(own[column].to_numpy(), in_second, persons)
            rows.append((sex, vowel, formant, persons.max() + 1, shift, low, high))
    return pd.DataFrame(rows, columns=["sex", "vowel", "formant", "people", "shift", "low", "high"])


def difference(values: np.ndarray, second: np.ndarray, persons: np.ndarray) -> tuple[float, float, float]:
    """With a 95% interval: Welch's error for separate people, and the paired one for the same people twice."""
    pulls = np.zeros(persons.max() + 1)  # each person's part of the error
    for side, sign in ((second, 1), (~second, -1)):
        count = side.sum()
        departures = values[side] - values[side].mean()
        np.add.at(pulls, persons[side], sign * departures / np.sqrt(count * (count - 1)))
    shift = values[second].mean() - values[~second].mean()
    degrees = min(second.sum(), (~second).sum()) - 1
    reach = float(t_quantile(degrees)) * np.linalg.norm(pulls)
    return shift, shift - reach, shift + reach
