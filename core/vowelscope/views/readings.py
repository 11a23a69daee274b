"""Each kind of experiment's result as a sentence and a table, for the pages and the commands alike."""

from typing import Any

import pandas as pd

from vowelscope.inputs.phonetics import VOWEL_CLASSES
from vowelscope.research import window_sizes
from vowelscope.research.papers import TABLE_4

type Reading = tuple[str, pd.DataFrame]


def read_result(kind: str, result: dict[str, Any]) -> Reading:
    readers = {
        "evaluation": _evaluation,
        "perturbation": _perturbation,
        "vowel sampling": _sampling,
        "Cummins et al.": _cummins,
        "audit": _audit,
        "alternatives": _alternatives,
        "vowel network": _vowel_network,
    }
    return readers[kind](result)


def span(interval: list[float | None] | None) -> str:
    return f"{interval[0]:.2f} to {interval[1]:.2f}" if interval and None not in interval else ""


def _evaluation(result: dict[str, Any]) -> Reading:
    return window_sizes.conclusion(result), window_sizes.metrics_table(result)


def _perturbation(result: dict[str, Any]) -> Reading:
    clear = sorted({row["n"] for row in result["rows"] if row["beyond_noise"]})
    sentence = (
        f"Perturbation changes the result beyond noise at n = {', '.join(map(str, clear))}."
        if clear
        else "Perturbation makes no difference beyond noise."
    )
    rows = [
        {
            "n": r["n"],
            "Metric": r["metric"],
            "Perturbed": r["perturbed"],
            "p = 0": r["p = 0"],
            "Difference": r["difference"],
            "95% interval": span(r["ci"]),
        }
        for r in result["rows"]
    ]
    return sentence, pd.DataFrame(rows)


def _sampling(result: dict[str, Any]) -> Reading:
    rows = []
    for sampling, paper in TABLE_4.items():
        ours = result[sampling]["f1"] | {"macro": result[sampling]["macro_f1"]}
        rows += [
            {"Sampling": sampling, "Source": source} | {name: f1[name] for name in (*VOWEL_CLASSES, "macro")}
            for source, f1 in (("ours", ours), ("paper", paper))
        ]
    sentence = (
        f"Macro F1 is {result['vowel-dependent']['macro_f1']:.2f} with "
        f"vowel-dependent sampling and {result['oversampling']['macro_f1']:.2f} with "
        f"oversampling. McNemar's p is {result['mcnemar_p']:.2g} on {result['test_segments']:,} segments; "
        "they overlap, so it is too small."
    )
    return sentence, pd.DataFrame(rows)


def _cummins(result: dict[str, Any]) -> Reading:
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
    return sentence + missing, pd.DataFrame(systems.values())


def _audit(result: dict[str, Any]) -> Reading:
    def number(value: float | None) -> str:
        return "" if value is None else f"{value:.2f}"

    columns = {}
    for n, size in result["sizes"].items():
        seeds, shifted, gain = (
            [s["auc"] for s in size["seeds"]],
            [s["macro_f1"] for s in size["shifts"]],
            size["gain"] or {},
        )
        sexes = {sex: size["by_sex"].get(sex, {}).get("auc") for sex in ("female", "male")}
        columns[f"n = {n}"] = {
            "People it never saw": str(size["people"]),
            "AUC (95% interval)": f"{size['auc']:.2f} ({span(size['auc_ci'])})",
            "AUC with shuffled labels": span(size["null"]["range"]),
            "Permutation p": f"{size['null']['p']:.3f}",
            "AUC of single seeds": span([min(seeds), max(seeds)]),
            "AUC among women": number(sexes["female"]),
            "AUC among men": number(sexes["male"]),
            "AUC of sex alone": number(result["sex_only_auc"]),
            "Score's AUC for sex": number(size["sex_auc"]),
            "Embedding's AUC for sex": number(result["embedding_sex_auc"]),
            "Macro F1, windows from utterance 0 / 5 / 10 / 21": " / ".join(map(number, shifted)),
            "Largest move of a score, 5 utterances dropped": number(size["shifts"][1]["largest_move"]),
            "Move from 24 dB of gain": number(gain.get("levelled")),
            "The same, were speech not levelled": number(gain.get("unlevelled")),
        }
    above = [n for n, size in result["sizes"].items() if size["null"]["p"] < 0.05 / len(result["sizes"])]
    aucs = sorted(filter(None, (number(size["sex_auc"]) for size in result["sizes"].values())))
    for_sex = " to ".join(dict.fromkeys(aucs[:1] + aucs[-1:])) or "unknown"
    chance = (
        f"The score beats shuffled labels at n = {', '.join(above)}"
        if above
        else "The score does no better than shuffled labels"
    )
    return f"{chance}. Its AUC for telling women from men is {for_sex}.", pd.DataFrame(columns).reset_index(
        names="Check"
    )


def _alternatives(evaluation: dict[str, Any]) -> Reading:
    rows = [
        {"Candidate": r["candidate"], "n": str(r["n"] or "all"), "AUC": r["auc"], "95% interval": span(r["auc_ci"])}
        | {"Gain on stable": span(r["gain_ci"]), "AUC for sex": r["sex_auc"]}
        for r in evaluation["alternatives"]
    ]
    better = sum(row["auc_ci"][0] > 0.5 for row in evaluation["alternatives"])
    return f"{better or 'None'} of {len(rows)} candidates told depression better than chance.", pd.DataFrame(rows)


def _vowel_network(report: dict[str, Any]) -> Reading:
    ours = report["f1"] | {"macro": report["macro_f1"]}
    columns = {"Bundled": ours} | {sampling.capitalize(): f1 for sampling, f1 in TABLE_4.items()}
    return f"Macro F1 is {report['macro_f1']:.2f}.", pd.DataFrame(columns).reset_index(names="Class")
