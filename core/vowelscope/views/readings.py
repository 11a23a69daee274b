"""Each kind of experiment's result as a sentence and a table, for the pages and the commands alike."""

import math
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import pandas as pd

from vowelscope.common.typed_data import as_typed
from vowelscope.networks.evidence import Audit, ClassReport, Evaluation, Interval, SamplingComparison, SizeAudit
from vowelscope.research import window_sizes
from vowelscope.research.papers import TABLE_4
from vowelscope.research.results import EvaluationResult, PerturbationResult

_SEXES_APART = 0.65  # an AUC from which a score is said to lean on sex


class Reading(NamedTuple):
    sentence: str
    table: pd.DataFrame


def read_result(kind: str, result: object) -> Reading:
    """`result` is typed, or as a study or a public function gives it."""
    readers: dict[str, tuple[Callable[[Any], Reading], type]] = {
        "evaluation": (read_evaluation, EvaluationResult),
        "perturbation": (_perturbation, PerturbationResult),
        "vowel sampling": (_sampling, SamplingComparison),
        "audit": (read_audit, Audit),
        "alternatives": (_alternatives, Evaluation),
    }
    if kind == "Cummins et al.":
        return _cummins(result)
    read, result_type = readers[kind]
    return read(as_typed(result, result_type))


def number(value: float | None) -> str:
    return "" if value is None or math.isnan(value) else f"{value:.2f}"


def span(interval: Interval | None) -> str:
    ends = [number(end) for end in interval or []]
    return " to ".join(ends) if all(ends) else ""


def extent(values: Iterable[float]) -> str:
    """From the least to the greatest, or one number where they are alike."""
    known = sorted(value for value in values if not math.isnan(value))
    ends = dict.fromkeys(map(number, known[:1] + known[-1:]))
    return " to ".join(ends)


def read_evaluation(result: EvaluationResult) -> Reading:
    table = window_sizes.metrics_table(result, beside_paper=result.is_of_depression)
    return Reading(window_sizes.conclusion(result), table)


def _perturbation(result: PerturbationResult) -> Reading:
    clear = sorted({row.n for row in result.rows if row.beyond_noise})
    sentence = "Perturbation makes no difference beyond noise."
    if clear:
        sentence = f"Perturbation changes the result beyond noise at n = {', '.join(map(str, clear))}."
    rows = [
        {
            "n": row.n,
            "Metric": row.metric,
            "Perturbed": row.perturbed,
            "p = 0": row.unperturbed,
            "Difference": row.difference,
            "95% interval": span(row.ci),
        }
        for row in result.rows
    ]
    return Reading(sentence, pd.DataFrame(rows))


def _sampling(result: SamplingComparison) -> Reading:
    rows = []
    for sampling, report in (("oversampling", result.oversampling), ("vowel-dependent", result.vowel_dependent)):
        rows.append({"Sampling": sampling, "Source": "ours", **report.f1, "macro": report.macro_f1})
        rows.append({"Sampling": sampling, "Source": "paper", **TABLE_4[sampling]})
    sentence = (
        f"Macro F1 is {result.vowel_dependent.macro_f1:.2f} with vowel-dependent sampling "
        f"and {result.oversampling.macro_f1:.2f} with oversampling. "
        f"McNemar's p is {result.mcnemar_p:.2g} on {result.test_segments:,} segments; they overlap, so it is too small."
    )
    return Reading(sentence, pd.DataFrame(rows))


def _cummins(result: Any) -> Reading:
    def pair(values: Any) -> str:
        return f"{values[0]:.2f} ({values[1]:.2f})" if values and None not in values else ""

    systems: dict[tuple[str, str], dict[str, Any]] = {}
    for row in result["rows"]:
        system = systems.setdefault(
            (row["features"], row["gender"]), {"Features": row["features"], "Gender": row["gender"]}
        )
        group = {"male": "Men", "female": "Women", "all": "All"}[row["group"]]
        system |= {
            group: pair([row["f1_positive"], row["f1_negative"]]),
            f"{group} (paper)": pair(row["paper"] if result["settings"]["target"] == "depression" else None),
        }
        system |= {"AUC": row["auc"], "95% interval": span(row["auc_ci"])} if group == "All" else {}
    overall = [row for row in result["rows"] if row["group"] == "all"]
    above = sum((row["auc_ci"][0] or 0) > 0.5 for row in overall)
    negative, positive = result["classes"]
    missing = f" Not available: {', '.join(result['missing_features'])}." if result["missing_features"] else ""
    sentence = (
        f"{above} of {len(overall)} systems do better than chance on {result['recordings']} recordings. "
        f"Cells are F1 for {positive} ({negative})."
    )
    return Reading(sentence + missing, pd.DataFrame(systems.values()))


def read_audit(audit: Audit) -> Reading:
    above = [str(n) for n, size in audit.sizes.items() if size.null.p < 0.05 / len(audit.sizes)]
    chance = "The score does no better than shuffled labels."
    if above:
        chance = f"The score beats shuffled labels at n = {', '.join(above)}."
    columns = {f"n = {n}": _audit_column(audit, size) for n, size in audit.sizes.items()}
    return Reading(f"{chance} {_about_sex(audit)}", pd.DataFrame(columns).reset_index(names="Check"))


def _about_sex(audit: Audit) -> str:
    known = [size for size in audit.sizes.values() if not math.isnan(size.sex_auc)]
    if not known:
        return "Whether it tells women from men is unknown, since that takes people of both sexes."
    aucs = extent(size.sex_auc for size in known)
    strongest = max(known, key=lambda size: size.sex_auc)
    if strongest.sex_auc < _SEXES_APART:
        return f"It hardly tells women from men (AUC {aucs})."
    return f"It tells women from men (AUC {aucs}): {_people(strongest)} score higher."


def _people(size: SizeAudit) -> str:
    return "women" if size.scores_higher == "female" else "men"


def _audit_column(audit: Audit, size: SizeAudit) -> dict[str, str]:
    within = {sex: number(part.auc) for sex, part in size.by_sex.items()}
    for_sex = "" if math.isnan(size.sex_auc) else f"{size.sex_auc:.2f}, {_people(size)} higher"
    speech = audit.gain_speech or "unnamed speech"
    return {
        "People it never saw": str(size.people),
        "AUC (95% interval)": f"{size.auc:.2f} ({span(size.auc_ci)})",
        "AUC with shuffled labels": span(size.null.range),
        "Permutation p": f"{size.null.p:.3f}",
        "AUC of single seeds": extent(seed.auc for seed in size.seeds),
        "AUC among women": within.get("female", ""),
        "AUC among men": within.get("male", ""),
        "AUC of sex alone": number(audit.sex_only_auc),
        "Score's AUC for sex": for_sex,
        "Embedding's AUC for sex": number(audit.embedding_sex_auc),
        "Macro F1, windows from utterance 0 / 5 / 10 / 21": " / ".join(number(s.macro_f1) for s in size.shifts),
        "Largest move of a score, 5 utterances dropped": number(size.shifts[1].largest_move),
        f"Move from 24 dB of gain, on {speech}": number(size.gain.levelled) if size.gain else "",
        "The same, were speech not levelled": number(size.gain.unlevelled) if size.gain else "",
    }


def _alternatives(evaluation: Evaluation) -> Reading:
    rows = [
        {
            "Candidate": row.candidate,
            "n": str(row.n or "all"),
            "AUC": row.auc,
            "95% interval": span(row.auc_ci),
            "Gain on stable": span(row.gain_ci),
            "AUC for sex": row.sex_auc,
        }
        for row in evaluation.alternatives
    ]
    better = sum(row.auc_ci[0] > 0.5 for row in evaluation.alternatives)
    sentence = f"{better or 'None'} of {len(rows)} candidates told depression better than chance."
    return Reading(sentence, pd.DataFrame(rows))


def vowel_table(report: ClassReport) -> pd.DataFrame:
    """The bundled network's F1 per class, beside the paper's Table 4."""
    columns = {"Bundled": report.f1 | {"macro": report.macro_f1}}
    columns |= {sampling.capitalize(): f1 for sampling, f1 in TABLE_4.items()}
    return pd.DataFrame(columns).reset_index(names="Class")
