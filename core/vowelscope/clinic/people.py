"""Everyone in a study with their last visit, those who need attention first."""

from collections import defaultdict
from typing import NamedTuple

import pandas as pd

from vowelscope.clinic.changes import Change, Verdict, all_from_baseline, marked
from vowelscope.clinic.questionnaire import QuestionnaireChange, questionnaire_change
from vowelscope.clinic.series import Series, series_of
from vowelscope.study.store import Study


class Standing(NamedTuple):
    """How a person stands at their last visit, against their baseline."""

    series: Series
    verdicts: list[Verdict]
    questionnaire: QuestionnaireChange | None

    @property
    def changes(self) -> list[Change]:
        return marked(self.verdicts)

    @property
    def urgency(self) -> int:
        """3 awaits a look, 2 may be worse, 1 has changed otherwise, and 0 has not."""
        moved = self.questionnaire.worse if self.questionnaire else None
        if self.series.held:
            return 3
        if moved or any(change.towards_depression for change in self.changes):
            return 2
        return 1 if self.changes or moved is not None else 0


def standing_of(series: Series) -> Standing:
    if not series.follow_ups:
        return Standing(series, [], None)
    last = series.follow_ups[-1]
    return Standing(series, all_from_baseline(series, last), questionnaire_change(series, last))


def standings(study: Study, speakers: pd.DataFrame) -> list[Standing]:
    """Of the people in `cohort.speakers`: by urgency, then the most recently seen, then by code."""
    rows = defaultdict(list)
    for row in speakers.to_dict("records"):
        rows[row["person"]].append(row)
    chosen = study.histories.baselines()
    people = [standing_of(series_of(rows[code], chosen)) for code in sorted(rows)]
    return sorted(people, key=lambda one: (one.urgency, one.series.last_date or ""), reverse=True)
