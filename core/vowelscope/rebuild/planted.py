"""The demo's third model, which learns the planted styles, and so shows what explaining a real effect looks like."""

from dataclasses import replace
from pathlib import Path

from vowelscope.analysis.scoring import Scorer
from vowelscope.common.progress import Progress, silent
from vowelscope.networks.bundle import bundled_encoder
from vowelscope.networks.catalogue import PLANTED
from vowelscope.research.experiments import prepare
from vowelscope.research.results import Design
from vowelscope.study.rescoring import identity_of
from vowelscope.study.store import Study
from vowelscope.training.cross_validation import train_bundle

_DESIGN = Design(target="style", sizes=(10, 21), folds=4)
_ABOUT = {
    "Data": "The demo's synthetic speakers, labelled by the style that was planted in them. "
    "The flat style is slower, has half the pitch range, and in most speakers more central vowels.",
    "Recipe": "The control's: balanced batches, with sex removed. Each speaker is scored by networks that never "
    "heard them, though all are variants of the same two voices.",
    "Limits": "It is synthetic. It says nothing about depression, or about any real person.",
}


def add_planted_model(study: Study, progress: Progress = silent) -> Path:
    """Trains on a finished demo's `style` labels, and stores each recording's out-of-fold scores beside its others.

    Returns the model's folder inside the study, which has to travel with the study's file.
    """
    examples, plan, classes = prepare(study, _DESIGN)
    bundle = train_bundle(
        examples,
        plan,
        bundled_encoder(),
        name="The planted styles (synthetic)",
        target=_DESIGN.target,
        classes=classes,
        about=_ABOUT,
        progress=progress,
    )
    folder = Path(study.models.place_of(PLANTED))
    folder.mkdir(parents=True, exist_ok=True)
    bundle.write(folder, with_encoder=False)

    with study.writing():
        study.models.note_use(bundle.card)
        for record in study.register.analysed():
            analysis = study.load(record)
            members = bundle.card.members_for(identity_of(study, record))
            scoring = replace(Scorer(bundle, analysis, members).scoring(), name=PLANTED)
            study.analyses.prepare(record, replace(analysis, scorings=[scoring]).measured())
    return folder
