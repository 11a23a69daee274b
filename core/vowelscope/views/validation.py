"""What stands between a model and validation: too few people, confounds, or a site where it fails."""

from collections.abc import Mapping

import pandas as pd

from vowelscope.common.sex import SEXES
from vowelscope.networks.evidence import Confound, Report, SizeEvidence
from vowelscope.training.assessment import FEWEST_PER_CLASS, FEWEST_PER_CLASS_AND_SEX, LOWEST_AUC
from vowelscope.training.confounds import FEWEST_PER_CLASS_WITHIN
from vowelscope.views.sentences import listed
from vowelscope.views.wording import counted, joined, number, span


def about_validation(reports: Mapping[int, Report]) -> str:
    """Where it is validated, or else why it is not at its best size."""
    validated = [str(n) for n, report in reports.items() if report.validated]
    if validated:
        return f"It is validated at n = {listed(validated)}."
    best = max(reports.values(), key=lambda report: report.auc)
    reasons = []
    if best.confounded_by and best.auc_ci[0] > 0.5:
        reasons.append(f"{listed(best.confounded_by)} may be all that it hears")
    if best.auc_ci[0] < LOWEST_AUC:
        reasons.append(f"its AUC may be under {LOWEST_AUC}")
    missing = _people_missing(best)
    if missing:
        reasons.append(f"that takes at least {counted(missing, 'more person', 'more people')}, with their sex")
    return f"It is not validated: {'; '.join(reasons) or 'it is not surely better than chance within each sex'}."


def about_confounds(sizes: Mapping[int, SizeEvidence]) -> str:
    """Of the size that does best. Nothing where no column was tested."""
    best = _best(sizes)
    if not best.confounds:
        return ""
    rivals = [confound for confound in best.confounds if confound.rivals]
    if not rivals:
        tested = listed([confound.column for confound in best.confounds])
        return f"None of these clearly predicts the label as well as the model does: {tested}."
    outcome = ""
    if best.confounded_by:
        outcome = "So the model is not validated. If a column only measures the outcome, exempt it (--not-confound)."
    return joined(*map(_about_rival, rivals), outcome)


def confound_table(sizes: Mapping[int, SizeEvidence]) -> pd.DataFrame:
    rows = [
        {
            "n": n,
            "Column": confound.column,
            "AUC alone": confound.auc,
            "95% interval": span(confound.auc_ci),
            "Model's AUC within it": confound.within_auc,
            "Its interval": span(confound.within_ci),
            "As good as the model": "yes" if confound.rivals else "no",
        }
        for n, size in sizes.items()
        for confound in size.confounds
    ]
    return pd.DataFrame(rows)


def about_sites(sizes: Mapping[int, SizeEvidence]) -> str:
    """Of the size that does best. Nothing unless sites were left out."""
    by_site = _best(sizes).by_site
    aucs = [f"{number(found.auc) or 'unknown'} at {site}" for site, found in by_site.items()]
    return f"Tested by a model of the others, the AUC is {listed(aucs)}." if aucs else ""


def site_table(sizes: Mapping[int, SizeEvidence]) -> pd.DataFrame:
    """A site with only one class has no AUC."""
    rows = [
        {"n": n, "Left out": site, "People": found.people, "AUC": found.auc, "95% interval": span(found.auc_ci)}
        for n, size in sizes.items()
        for site, found in size.by_site.items()
    ]
    return pd.DataFrame(rows)


def _best(sizes: Mapping[int, SizeEvidence]) -> SizeEvidence:
    return max(sizes.values(), key=lambda size: (size.validated, size.auc))


def _about_rival(confound: Confound) -> str:
    alone = f"The label is predicted by {confound.column} alone (AUC {confound.auc:.2f}), no worse than by the model."
    within = f"AUC {number(confound.within_auc)}, {span(confound.within_ci)}"
    if confound.holds:
        return f"{alone} But the model holds within its groups ({within})."
    if confound.within_per_class < FEWEST_PER_CLASS_WITHIN:
        missing = FEWEST_PER_CLASS_WITHIN - confound.within_per_class
        more = counted(missing, "more person", "more people")
        return f"{alone} To test the model within its groups takes {more} whose label goes against their group."
    return f"{alone} The model does not hold within its groups ({within})."


def _people_missing(report: Report) -> int:
    """Each class needs its total, and its share of each sex."""
    missing = 0
    for label, count in enumerate(report.per_class):
        by_sex = [report.by_sex[sex].per_class[label] if sex in report.by_sex else 0 for sex in SEXES]
        for_sexes = sum(max(FEWEST_PER_CLASS_AND_SEX - present, 0) for present in by_sex)
        missing += max(FEWEST_PER_CLASS - count, for_sexes)
    return missing
