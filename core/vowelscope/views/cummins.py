"""Cummins et al.'s Table 1 on a study, as a sentence and a table."""

import math
from collections.abc import Sequence

import pandas as pd

from vowelscope.research.cummins import Table1
from vowelscope.views.sentences import listed
from vowelscope.views.wording import counted, joined, people, span

_GROUPS = {"male": "Men", "female": "Women", "all": "All"}


def about_cummins(result: Table1) -> str:
    overall = [row for row in result.rows if row.group == "all"]
    above = sum(row.auc_ci[0] > 0.5 for row in overall)
    negative, positive = result.classes
    whose = f" of {people(result.account.people)}" if result.account else ""
    missing = listed(result.missing_features) if result.missing_features else ""
    return joined(
        f"{above} of {len(overall)} systems do better than chance on {counted(result.recordings, 'recording')}{whose}.",
        f"Cells are F1 for {positive} ({negative}).",
        f"Not tested, because too few recordings have them: {missing}." if missing else "",
    )


def cummins_table(result: Table1) -> pd.DataFrame:
    systems: dict[tuple[str, str], dict[str, object]] = {}
    for row in result.rows:
        cells = systems.setdefault((row.features, row.gender), {"Features": row.features, "Gender": row.gender})
        group = _GROUPS[row.group]
        cells[group] = _pair([row.f1_positive, row.f1_negative])
        if result.settings.target == "depression":
            cells[f"{group} (paper)"] = _pair(row.paper)
        if row.group == "all":
            cells |= {"AUC": row.auc, "95% interval": span(row.auc_ci)}
    return pd.DataFrame(systems.values())


def _pair(values: Sequence[float] | None) -> str:
    return f"{values[0]:.2f} ({values[1]:.2f})" if values and not any(map(math.isnan, values)) else ""
