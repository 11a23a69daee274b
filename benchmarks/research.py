"""The research commands on corpora with a known answer: `python -m benchmarks.research DATA FOLDER [STEP...]`.

The corpora and their studies are built in FOLDER, once.
"""

import io
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from sklearn.metrics import roc_auc_score

import vowelscope
from benchmarks import research_corpora
from benchmarks.measuring import row
from vowelscope import Study
from vowelscope.common.typed_data import as_plain
from vowelscope.study.export import to_csv
from vowelscope.views.readings import further_readings, read_result

LABELLINGS = 20


def slowed(data: Path, folder: Path) -> None:
    """Readers of whom a random half is slowed by 20%."""
    study = _study(data, folder / "slowed", research_corpora.slowed_readers)
    result = vowelscope.associations(study, "group")
    _print("associations", result)
    rates = [test for test in result.rows if test.measure.endswith("_rate")]
    told = ", ".join(f"{test.measure} {test.effect:.2f} (q = {test.q:.0e})" for test in rates)
    met = len(rates) == 2 and all(test.found and test.effect < 0 for test in rates)
    row(f"Associations, {result.account.people} readers", told, target="both rates", met=met)

    fit = smf.ols("articulation_rate ~ group + sex", _exported(study, "speakers").query("rates_from_words")).fit()
    (ours,) = [test for test in rates if test.measure == "articulation_rate"]
    direct = [fit.params["group[T.slowed]"] / fit.scale**0.5, *fit.conf_int().loc["group[T.slowed]"]]
    gap = np.abs(np.subtract([ours.effect, *ours.difference_ci], direct)).max()
    row("An effect and an interval against statsmodels", f"differ by {gap:.0e}", met=gap < 1e-5)

    (timing,) = vowelscope.baselines(study, "group", features=["timing"]).rows
    row("Timing's AUC", f"{timing.auc:.2f} {np.round(timing.auc_ci, 2)}", target="0.8", met=timing.auc >= 0.8)
    predictions = _exported(study, "predictions")
    gap = abs(roc_auc_score(predictions["label"], predictions["prediction"]) - timing.auc)
    row("That AUC against scikit-learn", f"differs by {gap:.0e}", met=gap < 1e-5)


def random_labels(data: Path, folder: Path) -> None:
    """The same readers, each time with another random half labelled."""
    study = _study(data, folder / "slowed", research_corpora.slowed_readers)
    ids = study.ids()
    with_findings = 0
    aucs = []
    validated = 0
    for seed in range(LABELLINGS):
        coins = np.random.default_rng(seed).permutation(len(ids)) % 2
        pd.DataFrame({"id": ids, "coin": np.where(coins, "heads", "tails")}).to_csv(folder / "coins.csv", index=False)
        vowelscope.apply_label_tables(study, [folder / "coins.csv"])
        with_findings += any(test.found for test in vowelscope.associations(study, "coin").rows)
        for settings in ({"features": "whisper"}, {"sizes": [2], "seeds": 1}):
            (report,) = vowelscope.evaluate(study, target="coin", seed=seed, **settings)["sizes"].values()
            aucs.append(report["auc"])
            validated += report["validated"]
    row("Random labellings with any association", f"{with_findings} of {LABELLINGS}", "", "3", with_findings <= 3)
    told = f"{validated} of {len(aucs)}; AUC {min(aucs):.2f} to {max(aucs):.2f}, mean {np.mean(aucs):.2f}"
    row("Models of them that are validated", told, target="none", met=not validated)


def sites(data: Path, folder: Path) -> None:
    """A label that follows a low-passed site."""
    study = _study(data, folder / "sites", research_corpora.two_sites)
    for features in ("whisper", "embedding"):
        model = vowelscope.train(study, features=features, sizes=[4], seeds=1)
        audit = vowelscope.audit(study, model)
        _print("audit", audit)
        size = audit["sizes"]["4"]
        named = [found["column"] for found in size["confounds"] if found["rivals"] and not found["holds"]]
        refused = not size["validated"] and not study.models.kept()[model].validated_sizes()
        told = f"AUC {size['auc']:.2f} {np.round(size['auc_ci'], 2)}; names {', '.join(named)}"
        row(f"A model of the site, on {features}", told, "", "names site, not validated", "site" in named and refused)


def acted(data: Path, folder: Path) -> None:
    """Actors, calm and sad."""
    study = _study(data, folder / "acted", research_corpora.acted_english)
    _print("associations", vowelscope.associations(study, "mood"))
    _print("baselines", vowelscope.baselines(study, "mood"))


def participants(data: Path, folder: Path) -> None:
    """DAIC-WOZ's 142, as far as their embeddings allow."""
    study = Study(folder / "daic.study")
    if not study.exists:
        vowelscope.import_embeddings(data / "feng2023", study)
    _print("baselines", vowelscope.baselines(study))
    _print("baselines", vowelscope.baselines(study, "phq", features=["demographics", "embedding"]))


def _study(data: Path, corpus: Path, make: Callable[[Path, Path], None]) -> Study:
    study = Study(corpus.with_suffix(".study"))
    if not study.exists:
        make(data, corpus)
        for outcome in vowelscope.analyze_files([corpus], study, label_tables=[corpus.with_suffix(".csv")]):
            if outcome.error:
                print(outcome.error, file=sys.stderr)
    return study


def _exported(study: Study, table: str) -> pd.DataFrame:
    return pd.read_csv(io.StringIO(to_csv(vowelscope.export_table(study, table))))


def _print(kind: str, result: object) -> None:
    values = as_plain(result)
    for sentence, table in [read_result(kind, values), *further_readings(kind, values)]:
        print(sentence)
        if not table.empty:
            print(table.to_string(index=False, float_format="{:.2f}".format, na_rep=""))


if __name__ == "__main__":
    data_folder, scratch, *chosen = sys.argv[1:]
    for step in (slowed, random_labels, sites, acted, participants):
        if step.__name__ in chosen or not chosen:
            step(Path(data_folder), Path(scratch))
