"""Changes a study's model: every recording is scored by the old one, until every one is scored by the new."""

from contextlib import suppress
from pathlib import Path

from vowelscope.common.errors import RemovedError, VowelscopeError
from vowelscope.common.progress import Progress, silent
from vowelscope.networks.card import Card
from vowelscope.networks.catalogue import BUNDLED, name_of
from vowelscope.study.rescoring import identity_of, is_current, scored_by
from vowelscope.study.store import Record, Study


def use_model(study: Study, model: str | Path | None, *, progress: Progress = silent) -> None:
    """Makes a model the study's, and scores every recording with it.

    If it is cancelled or killed, the study keeps its model and its scores, and the next call goes on from there.

    Args:
        study: The study to change.
        model: `paper`, `sex-removed`, `released`, a folder that training wrote, or None for the default.
        progress: Called with the stage and the share that is done.

    Raises:
        VowelscopeError: If the folder holds no model, or one that is only a control.
    """
    from vowelscope.networks.bundle import load_bundle

    bundle = load_bundle(model)
    if bundle.card.target == "sex":
        raise VowelscopeError("A model of sex is only a control for the evaluation; it cannot be a study's model.")
    name = name_of(bundle.card)
    if name not in BUNDLED:
        study.models.keep(bundle)
    score_with(study, name, progress=progress)

    with study.writing():
        card = study.models.card(name)
        for record in study.register.analysed():
            _prepare(study, record, name, card)  # whatever was added or edited meanwhile
            study.analyses.show(record, name)
        study.models.choose(name)
        study.models.note_use(card)


def score_with(study: Study, name: str, *, progress: Progress = silent) -> None:
    """Gives every recording the scores of a bundled or kept model, beside its own."""
    card = study.models.card(name)
    records = study.register.analysed()
    for index, record in enumerate(records):
        progress("Scoring with the model", index / len(records))
        with suppress(RemovedError), study.writing():
            _prepare(study, study.record(record), name, card)


def _prepare(study: Study, record: Record, name: str, card: Card) -> None:
    stored = study.analyses.scorings(record).get(name)
    if not is_current(stored, card, identity_of(study, record)):
        study.analyses.prepare(record, scored_by(study, record, study.load(record), study.models.place_of(name)))
