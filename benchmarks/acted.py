"""Acted sadness in German, as two visits per actor: `python -m benchmarks.acted DATA`."""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import parselmouth

import vowelscope
from vowelscope.audio.decoding import read_audio
from vowelscope.audio.samples import RATE
from vowelscope.views.readings import read_result


def praat_pitch(path: Path) -> dict[str, float]:
    pitch = parselmouth.Sound(read_audio(path).mixed().astype(float), RATE).to_pitch(pitch_floor=60, pitch_ceiling=400)
    hertz = pitch.selected_array["frequency"]
    hertz = hertz[hertz > 0]
    semitones = 12 * np.log2(hertz / np.median(hertz))
    return {"pitch_hz": np.median(hertz), "f0_sd_semitones": semitones[np.abs(semitones) < 9].std()}


def main(folder: Path, scratch: Path) -> None:
    study, files = vowelscope.Study(scratch / "study"), sorted(folder.glob("*.opus"))
    labels = pd.DataFrame(
        [(file.stem, *file.stem.split("_")) for file in files], columns=["id", "person", "sex", "mood"]
    )
    labels.assign(date=labels["mood"].map({"neutral": "2005-01-01", "sad": "2005-02-01"})).to_csv(
        scratch / "labels.csv", index=False
    )
    outcomes = list(vowelscope.analyze_files(files, study, label_tables=[scratch / "labels.csv"], speaker="all"))
    analyses = [outcome.analysis for outcome in outcomes if outcome.analysis]
    languages = pd.Series([analysis.language for analysis in analyses]).value_counts().to_dict()
    print(f"{len(analyses)} analysed, {sum(outcome.held for outcome in outcomes)} held; languages: {languages}")
    changes = pd.concat(vowelscope.visit_changes(study, person) for person in labels["person"].unique()).dropna(
        subset="previous"
    )
    praat = {file.stem: praat_pitch(file) for file in files}
    changes["praat"] = [
        praat[c.id].get(c.measure, np.nan) - praat[c.previous].get(c.measure, np.nan) for c in changes.itertuples()
    ]
    for measure, rows in changes.groupby("measure"):
        marked = rows[rows["marked"]]
        line = (
            f"{measure}: marked down in {(marked['change'] < 0).sum()} "
            f"and up in {(marked['change'] > 0).sum()} of {len(rows)}"
        )
        if rows["praat"].notna().all():
            line += (
                f"; {(marked['change'] * marked['praat'] > 0).sum()} in Praat's direction; "
                f"r = {rows['change'].corr(rows['praat']):.2f}\n"
            )
            line += rows[["id", "value", "error", "change", "praat", "marked"]].round(2).to_string(index=False)
        print(line)
    print(*read_result("Cummins et al.", vowelscope.cummins(study, target="mood")), sep="\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary, pd.option_context("display.width", 160, "display.max_columns", 20):
        main(Path(sys.argv[1]) / "acted", Path(temporary))
