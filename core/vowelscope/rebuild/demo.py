"""Builds the demo study: synthetic interviews, saved as files and analysed like any others."""

import shutil
import tempfile
from pathlib import Path

from vowelscope.analysis.settings import Settings
from vowelscope.clinic.history import add_event
from vowelscope.common.locations import DEMO_STUDY
from vowelscope.common.progress import Progress, within
from vowelscope.rebuild.demo_corpus import EVENTS, write_corpus
from vowelscope.rebuild.planted import add_planted_model
from vowelscope.study.batch import analyze_files
from vowelscope.study.store import Study
from vowelscope.study.store.database import FILE


def rebuild_demo(progress: Progress) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        study = Study(scratch / "study")
        _analyse_corpus(study, scratch, within(progress, 0, 0.95))
        for event in EVENTS:
            add_event(study, *event)
        model = add_planted_model(study, within(progress, 0.95, 1))
        for record in study.register.all():
            study.register.forget_sources(record)

        shutil.rmtree(DEMO_STUDY, ignore_errors=True)
        shutil.copytree(model, DEMO_STUDY / model.relative_to(study.folder))
        shutil.copyfile(study.folder / FILE, DEMO_STUDY / FILE)


def _analyse_corpus(study: Study, scratch: Path, progress: Progress) -> None:
    corpus = scratch / "corpus"
    corpus.mkdir()
    labels = scratch / "labels.csv"
    write_corpus(corpus, within(progress, 0, 0.6)).to_csv(labels, index=False)
    outcomes = analyze_files(
        [corpus], study, label_tables=[labels], settings=Settings(codec="opus"), progress=within(progress, 0.6, 1)
    )
    for outcome in outcomes:
        if outcome.error:
            raise outcome.error
