"""Where the vowels lie for each group, and how far they shift, with the speaker as the unit."""

import numpy as np
import pandas as pd

from vowelscope.stats.intervals import t_quantile

SCALES = {"Hz": "Hz", "Bark": "Bark", "Lobanov": "z"}  # and their units
FORMANTS = ["f1_hz", "f2_hz"]


def rescale(
    points: pd.DataFrame, scale: str, centre: pd.DataFrame | pd.Series, spread: pd.DataFrame | pd.Series
) -> pd.DataFrame:
    """Lobanov's scale takes the centre and spread of the speaker's vowel means, so that frequent vowels do not
    outweigh rare ones.
    """
    hertz = points[FORMANTS]
    scaled = {"Hz": hertz, "Bark": 26.81 * hertz / (1960 + hertz) - 0.53}.get(scale)  # Traunmüller 1990
    return points.assign(**((hertz - centre) / spread if scaled is None else scaled))


def person_means(vowel_means: pd.DataFrame, speakers: pd.DataFrame, groups: pd.Series, scale: str) -> pd.DataFrame:
    """A row per sex, group, vowel and person."""
    by_recording = vowel_means.groupby("id")[FORMANTS]
    scaled = rescale(vowel_means, scale, by_recording.transform("mean"), by_recording.transform("std"))
    table = scaled.join(speakers[["person", "sex"]].assign(group=groups), "id").dropna(subset=FORMANTS)
    return table.groupby(["sex", "group", "vowel", "person"], as_index=False)[FORMANTS].mean()


def shifts(means: pd.DataFrame, first: str, second: str) -> pd.DataFrame:
    """The second group's mean less the first's, per vowel and over all vowels. A person may be in both groups."""
    pair = means[means["group"].isin([first, second])]
    centred = pair.assign(**(pair[FORMANTS] - pair.groupby(["sex", "vowel"])[FORMANTS].transform("mean")))
    overall = centred.groupby(["sex", "group", "person"], as_index=False)[FORMANTS].mean().assign(vowel="all")
    table = pd.concat([overall, pair], ignore_index=True)
    rows = []
    persons, sides, values = (
        pd.factorize(table["person"])[0],
        (table["group"] == second).to_numpy(),
        table[FORMANTS].to_numpy(),
    )
    for (sex, vowel), at in table.groupby(["sex", "vowel"], sort=False).indices.items():
        if min(sides[at].sum(), (~sides[at]).sum()) >= 2:
            rows += [
                (sex, vowel, name, *difference(values[at, k], sides[at], persons[at]))
                for k, name in enumerate(("F1", "F2"))
            ]
    return pd.DataFrame(rows, columns=["sex", "vowel", "formant", "shift", "low", "high"])


def difference(values: np.ndarray, second: np.ndarray, persons: np.ndarray) -> tuple[float, float, float]:
    """With a 95% interval: Welch's error for separate people, and the paired one for the same people twice."""
    pulls = np.zeros(persons.max() + 1)
    for side, sign in ((second, 1), (~second, -1)):
        np.add.at(
            pulls, persons[side], sign * (values[side] - values[side].mean()) / np.sqrt(side.sum() * (side.sum() - 1))
        )
    shift = values[second].mean() - values[~second].mean()
    reach = float(t_quantile(min(second.sum(), (~second).sum()) - 1)) * np.linalg.norm(pulls)
    return shift, shift - reach, shift + reach
