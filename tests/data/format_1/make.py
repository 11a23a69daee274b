"""Makes tests/data/format_1. Run it with the code of commit b4fd912, from the top of that checkout."""

import shutil
import sys
import tempfile
from pathlib import Path

from speech_samples import write_interview

import vowelscope
from vowelscope.analysis import Settings
from vowelscope.study.export import TABLES, to_csv

ROWS = """id,person,sex,phq,date,site
f1-spring,Synthetic F1,female,17,2026-01-12,north
f1-summer,synthetic f1,female,6,2026-05-04,north
f2,,female,3,,south
f3,,female,14,2026-02-02,south
m2,m2,male,20,2026-02-03,north
m3,,male,0,2026-02-04,south
m4,,,,,
"""
VOICES = {"f1-spring": "f1-visit1", "f1-summer": "f1-visit3", **{v: v for v in ("f2", "f3", "m2", "m3", "m4")}}

if __name__ == "__main__":
    target, scratch = Path(sys.argv[1]), Path(tempfile.mkdtemp())
    study = vowelscope.Study(scratch / "study")
    for name, voice in VOICES.items():
        write_interview(scratch / "corpus", name, f"synthetic-{voice}", turns=10)
    (scratch / "labels.csv").write_text(ROWS)
    settings = Settings(ceiling_hz=5500, codec="opus")
    list(vowelscope.analyze_files([scratch / "corpus"], study, label_tables=[scratch / "labels.csv"], settings=settings))
    vowelscope.annotate(study, "f2", 1, note="Door slams")
    vowelscope.annotate(study, "f2", 3, excluded=True, note="Cough")
    vowelscope.annotate(study, "m3", 0, excluded=True)
    vowelscope.use_model(study, vowelscope.train(study, sizes=[2], folds=2, seeds=1))
    shutil.copytree(study.folder, target / "study")
    (target / "exports").mkdir()
    for table in TABLES:
        (target / "exports" / f"{table}.csv").write_text(to_csv(vowelscope.export_table(study, table)))
    (target / "exports" / "visits.csv").write_text(to_csv(vowelscope.visit_changes(study, "Synthetic F1")))
    (target / "exports" / "correlations.csv").write_text(to_csv(vowelscope.correlations(study)))
