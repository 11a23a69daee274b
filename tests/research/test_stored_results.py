import shutil
from pathlib import Path

import vowelscope
from vowelscope.cli.tables import export
from vowelscope.study.export import EXPORTS

FORMAT_1 = Path(__file__).parents[1] / "data" / "format_1" / "study"


def test_results_of_an_older_vowelscope_still_show(tmp_path, run):
    study = vowelscope.Study(shutil.copytree(FORMAT_1, tmp_path / "old"))
    row = {"features": "Formants", "gender": "dependent", "group": "all", "paper": None}
    row |= {"f1_positive": 0.5, "f1_negative": None, "auc": None, "auc_ci": [None, None]}
    cummins = {"rows": [row], "classes": ["calm", "sad"], "recordings": 8, "left_out": 0, "missing_features": []}
    study.add_experiment("Cummins et al.", cummins | {"settings": {"target": "mood", "seed": 0}}, "")
    printed = [run("results", result["number"], "--study", study.folder).stdout for result in study.experiments()]
    assert len(printed) > 1
    assert all("did not record who was left out" in text and "To repeat it: vowelscope" in text for text in printed)
    assert "F1 is a mean over folds" in printed[0]
    assert "has folds and predictions; run" in run("export", "folds", "--study", study.folder).stderr


def test_the_command_offers_every_export():
    assert set(export.params[0].type.choices) == {*EXPORTS, "textgrid"}
