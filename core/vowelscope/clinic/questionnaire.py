"""The PHQ across visits: its severity bands, response and remission."""

from statistics import fmean
from typing import Literal, NamedTuple

from vowelscope.clinic.series import Series, Visit

BANDS = {"minimal": 0, "mild": 5, "moderate": 10, "moderately severe": 15, "severe": 20}  # where each starts
REMISSION_BELOW = 5
NOTABLE_POINTS = 5  # one band


class QuestionnaireChange(NamedTuple):
    before: float  # the mean over the baseline
    after: int

    @property
    def outcome(self) -> Literal["remission", "response"] | None:
        """Someone who began under 5 had nothing to recover from."""
        if self.before < REMISSION_BELOW:
            return None
        if self.after < REMISSION_BELOW:
            return "remission"
        return "response" if self.after <= self.before / 2 else None

    @property
    def worse(self) -> bool | None:
        """None where it has hardly moved."""
        if self.after - self.before >= NOTABLE_POINTS:
            return True
        halved = self.outcome is not None and self.after <= self.before / 2
        if halved or self.before - self.after >= NOTABLE_POINTS:
            return False
        return None


def band_of(score: float) -> str:
    return [name for name, start in BANDS.items() if score >= start][-1]


def baseline_phq(series: Series) -> float | None:
    scores = [visit.phq for visit in series.baseline if visit.phq is not None]
    return fmean(scores) if scores else None


def questionnaire_change(series: Series, visit: Visit) -> QuestionnaireChange | None:
    """None unless the visit comes after the baseline, and both have a score."""
    before = baseline_phq(series)
    if before is None or visit.phq is None or visit not in series.follow_ups:
        return None
    return QuestionnaireChange(before, visit.phq)
