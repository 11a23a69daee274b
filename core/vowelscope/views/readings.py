"""Each kind of experiment's result as a sentence and a table, for the pages and the commands alike."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from vowelscope.common.typed_data import as_typed
from vowelscope.networks.evidence import (
    Audit,
    ClassReport,
    Difference,
    Evaluation,
    SamplingComparison,
    SizeAudit,
    SizeEvidence,
)
from vowelscope.research import window_sizes
from vowelscope.research.associations import Associations
from vowelscope.research.baselines import Baselines
from vowelscope.research.cummins import Table1
from vowelscope.research.papers import TABLE_4
from vowelscope.research.results import AuditResult, EvaluationResult, PerturbationResult, PerturbationRow
from vowelscope.research.vowel_space import VowelSpaces
from vowelscope.stats.intervals import FEWEST_TO_RESAMPLE
from vowelscope.views.associations import about_associations, about_untested, association_table
from vowelscope.views.baselines import about_baselines, baseline_table
from vowelscope.views.cummins import about_cummins, cummins_table
from vowelscope.views.sentences import listed
from vowelscope.views.validation import about_confounds, about_sites, about_validation, confound_table, site_table
from vowelscope.views.vowel_groups import about_untested_shapes, about_vowel_spaces, vowel_space_table
from vowelscope.views.wording import about_auc_power, about_too_few, joined, number, people, span

_SEXES_APART = 0.65  # an AUC from which a score is said to lean on sex
_STILL_GIVES_VERDICTS = (
    "The model was validated before this was known, and still gives verdicts. Train it again, or choose another."
)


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
        "associations": (lambda found: Reading(about_associations(found), association_table(found)), Associations),
        "baselines": (lambda found: Reading(about_baselines(found), baseline_table(found)), Baselines),
        "vowel space": (lambda found: Reading(about_vowel_spaces(found), vowel_space_table(found)), VowelSpaces),
        "Cummins et al.": (lambda found: Reading(about_cummins(found), cummins_table(found)), Table1),
    }
    read, result_type = readers[kind]
    return read(as_typed(result, result_type))


def further_readings(kind: str, result: object) -> list[Reading]:
    """What stands under the main table. A reading's table may be empty."""
    if kind == "associations":
        tested = as_typed(result, Associations)
        notes = about_untested(tested.untested, tested.rows) if tested.rows else []
        readings = [Reading(note, pd.DataFrame()) for note in notes]
    elif kind == "vowel space":
        readings = [Reading(note, pd.DataFrame()) for note in about_untested_shapes(as_typed(result, VowelSpaces))]
    elif kind in ("evaluation", "audit"):
        sizes: Mapping[int, SizeEvidence] = (
            as_typed(result, Audit).sizes if kind == "audit" else as_typed(result, EvaluationResult).comparable
        )
        sites = site_table(sizes)
        pooling = "" if sites.empty else "The overall AUC also compares people across sites, and so across models."
        readings = [Reading(about_confounds(sizes), confound_table(sizes)), Reading(pooling, sites)]
        confounded = any(size.confounded_by for size in sizes.values())
        if confounded and kind == "audit" and as_typed(result, AuditResult).gives_verdicts:
            readings.append(Reading(_STILL_GIVES_VERDICTS, pd.DataFrame()))
    else:
        readings = []
    return [reading for reading in readings if reading.sentence]


def title_of(result: Mapping[str, Any]) -> str:
    """Of one of `Study.experiments`."""
    kind = result["kind"][0].upper() + result["kind"][1:]
    subject = result["settings"].get("target") or result["settings"].get("name")
    if result["settings"].get("features") == "whisper":
        kind += " on Whisper"
    return f"{result['number']}. {kind}: {subject}" if subject else f"{result['number']}. {kind}"


def extent(values: Iterable[float]) -> str:
    """From the least to the greatest, or one number where they are alike."""
    known = sorted(value for value in values if not math.isnan(value))
    ends = dict.fromkeys(map(number, known[:1] + known[-1:]))
    return " to ".join(ends)


def read_evaluation(result: EvaluationResult) -> Reading:
    table = window_sizes.metrics_table(result, beside_paper=result.is_of_depression)
    reports = result.comparable
    above = [str(n) for n, report in reports.items() if report.auc_ci[0] > 0.5]
    counts = sorted({report.people for report in reports.values()})
    tested = f"On {people(counts[0])}" if len(counts) == 1 else f"On {counts[0]} to {people(counts[-1])}"
    if max(report.people for report in result.sizes.values()) > counts[-1]:
        tested += " who are long enough for every size"
    chance = f"the score beats chance at n = {listed(above)}" if above else "the score is not surely better than chance"
    sentences = (
        about_sites(reports),
        _about_sizes(result),
        _about_untested(result.untested),
        about_validation(reports),
    )
    return Reading(joined(f"{tested}, {chance}.", *sentences), table)


def _about_sizes(result: EvaluationResult) -> str:
    if len(result.sizes) < 2:
        return ""
    if not result.differences:
        return "The sizes were not compared, because too few recordings are long enough for all of them."
    too_few = about_too_few("Differences between the sizes", next(iter(result.comparable.values())).per_class)
    clear = [row for row in result.differences if row.beyond_noise]
    if too_few:
        return too_few
    if not clear:
        count = next(iter(result.comparable.values())).people
        return joined("No difference between the sizes exceeds noise.", _about_power(result.differences, count))
    row = max(clear, key=lambda row: abs(row.difference))
    better, worse = (row.second, row.first) if row.difference > 0 else (row.first, row.second)
    metric = "AUC" if row.metric == "auc" else "macro F1"
    return f"n = {better} beats n = {worse} by {abs(row.difference):.2f} in {metric}, which exceeds noise."


def _about_power(differences: Sequence[Difference] | Sequence[PerturbationRow], count: int) -> str:
    return about_auc_power([row.ci for row in differences if row.metric == "auc"], count, len(differences))


def _about_untested(sizes: Sequence[int]) -> str:
    if not sizes:
        return ""
    return f"Not tested: n = {listed(list(map(str, sizes)))}, which too few recordings of a class are long enough for."


def _perturbation(result: PerturbationResult) -> Reading:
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
    return Reading(joined(_about_perturbation(result), _about_untested(result.untested)), pd.DataFrame(rows))


def _about_perturbation(result: PerturbationResult) -> str:
    clear = sorted({row.n for row in result.rows if row.beyond_noise})
    if clear:
        return f"Perturbation changes the result beyond noise at n = {listed(list(map(str, clear)))}."
    if not result.per_class:  # from an older Vowelscope
        return "Perturbation was not shown to make a difference."
    most = max(result.per_class.values(), key=min)
    if min(most) < FEWEST_TO_RESAMPLE:
        return about_too_few("The differences", most)
    none = f"On {people(sum(most))}, perturbation makes no difference beyond noise."
    return joined(none, _about_power(result.rows, sum(most)))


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


def read_audit(audit: Audit) -> Reading:
    above = [str(n) for n, size in audit.sizes.items() if size.null.p < 0.05 / len(audit.sizes)]
    count = max(size.people for size in audit.sizes.values())
    chance = f"On {people(count)}, the score does no better than shuffled labels."
    if above:
        chance = f"On {people(count)}, the score beats shuffled labels at n = {', '.join(above)}."
    columns = {f"n = {n}": _audit_column(audit, size) for n, size in audit.sizes.items()}
    confounds = list(dict.fromkeys(column for size in audit.sizes.values() for column in size.confounded_by))
    confounded = f"The label is predicted as well by {listed(confounds)}." if confounds else ""
    sentence = joined(chance, confounded, _about_sex(audit), _about_untested(audit.untested))
    return Reading(sentence, pd.DataFrame(columns).reset_index(names="Check"))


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
        "Validated on these people": "yes" if size.validated else "no",
        "AUC with shuffled labels": span(size.null.range),
        "Permutation p": f"{size.null.p:.2g}",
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
            "AUC gained on the stable recipe": span(row.gain_ci),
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
