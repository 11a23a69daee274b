"""Work on a whole study, small and large, through Python and through the command."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd

import vowelscope
from benchmarks import inputs
from benchmarks.measuring import cost_of, row, seconds_of
from vowelscope import Labels, Study
from vowelscope.research.preparation import design_sample, examples_for, with_vowel_encoder
from vowelscope.research.results import Design
from vowelscope.study import cohort

SIZES = (100, 2000)
_QUICK_FAMILIES = ("demographics", "conditions", "timing", "voice", "formants")  # they decode no audio
_SEXES_CHANGED = 100  # each takes as long in a study of any size
_MEASURED_AGAIN = 50  # likewise


def reading(scratch: Path) -> None:
    families = [option for name in _QUICK_FAMILIES for option in ("--features", name)]
    for size in SIZES:
        folder = inputs.large_study(scratch / str(size), size).folder
        some = Study(folder).ids()[:100]
        works = {
            "Changes over 50 visits": (lambda s: vowelscope.visit_changes(s, "many"), ["visits", "many"]),
            "Their chart note": (lambda s: vowelscope.chart_note(s, "many"), ["visits", "many", "--note"]),
            "Associations": (vowelscope.associations, ["associations"]),
            "Baselines of five families": (
                lambda s: vowelscope.baselines(s, features=_QUICK_FAMILIES),
                ["baselines", *families],
            ),
            "Export of the speakers": (lambda s: vowelscope.export_table(s, "speakers"), ["export", "speakers"]),
            "Export of 100 recordings' utterances": (
                lambda s, ids=some: vowelscope.export_table(s, "utterances", ids),
                ["export", "utterances", *some],
            ),
            "Preparing an evaluation": (_prepare_evaluation, []),
        }
        for work, (call, arguments) in works.items():
            _time(work, folder, call, arguments)


def editing(scratch: Path) -> None:
    first, second = (inputs.synthetic(scratch, f"new-{name}", f"synthetic-{name}", slice(10)) for name in ("f2", "f3"))
    for size in SIZES:
        folder = inputs.large_study(scratch / str(size), size).folder
        _time("Removing one", folder, lambda s: s.remove("copy-1060"), ["remove", "copy-1061"])
        _time(
            "Adding ten turns",
            folder,
            lambda s: list(vowelscope.analyze_files([first[0]], s, transcript=first[1], labels=Labels("female"))),
            ["analyze", second[0], "--transcript", second[1], "--sex", "female"],
        )
        speakers = cohort.speakers(Study(folder))
        changed = speakers["person"].isin(speakers["person"].iloc[:_SEXES_CHANGED])
        other_sex = speakers["sex"].mask(changed, speakers["sex"].map({"female": "male", "male": "female"}))
        there = _label_table(scratch / "there.csv", speakers, "a", other_sex)
        back = _label_table(scratch / "back.csv", speakers, "b", speakers["sex"])
        work = f"A label table that changes every person, and {changed.sum()} recordings' sex"
        _time(work, folder, lambda s, table=there: vowelscope.apply_label_tables(s, [table]), ["label", back])


def migrating(scratch: Path) -> None:
    for size in SIZES:
        folder = inputs.format_1_study(scratch / str(size), size)
        row(f"Migrating from format 1, a study of {size:,}", f"{seconds_of(Study(folder).ids):.1f} s in Python")
    folder = inputs.format_1_study(scratch / "measured", _MEASURED_AGAIN)
    _time("The first table after that, which adds the newer measures", folder, cohort.speakers)
    _time("The first associations, which fingerprint the audio", folder, vowelscope.associations)
    _time("The next associations", folder, vowelscope.associations, ["associations"])


def _time(work: str, folder: Path, call: Callable[[Study], object], arguments: Sequence[object] = ()) -> None:
    """Python has a Study that has read nothing yet. The command also pays for its imports."""
    result = f"{seconds_of(lambda: call(Study(folder))):.1f} s in Python"
    if arguments:
        command = [sys.executable, "-c", "from vowelscope.cli import main; main()", *arguments, "--study", folder]
        result += f"; {cost_of(command).seconds:.1f} s as a command"
    row(f"{work}, in a study of {round(len(Study(folder).ids()), -1):,}", result)


def _prepare_evaluation(study: Study) -> None:
    sample, _, _ = design_sample(study, Design())
    examples_for(study, sample, with_vowel_encoder(study), lambda *_: None)


def _label_table(path: Path, speakers: pd.DataFrame, prefix: str, sexes: pd.Series) -> Path:
    table = pd.DataFrame({"id": speakers["id"], "person": f"{prefix}-" + speakers["person"], "sex": sexes})
    table.to_csv(path, index=False)
    return path
