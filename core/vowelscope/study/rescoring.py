"""Keeps stored results true to their person, their exclusions and the study's model.

The networks load only where a score has to change.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from vowelscope.analysis.result import Analysis, Scoring
from vowelscope.audio.samples import decode
from vowelscope.common.errors import VowelscopeError
from vowelscope.networks.card import Card
from vowelscope.networks.catalogue import BUNDLED, ModelChoice
from vowelscope.networks.roster import Identity
from vowelscope.study.remeasuring import remeasure_for_sex
from vowelscope.study.store import Record, Study

if TYPE_CHECKING:
    from vowelscope.networks.bundle import Bundle


def identity_of(study: Study, record: Record) -> Identity:
    visits = [visit.provenance for visit in study.register.of_person(record.person)]
    files = tuple(visit.file for visit in visits)
    sounds = tuple(visit.sound for visit in visits if visit.sound)
    return Identity(record.person.code, record.id, files, sounds)


def is_current(scoring: Scoring | None, card: Card, identity: Identity) -> bool:
    """Whether it is from this model, and from just the members that never trained on the person."""
    return scoring is not None and scoring.model == card.id and scoring.members == card.members_for(identity)


def save(study: Study, record: Record, analysis: Analysis, *, rescore: bool = False) -> Analysis:
    """Stores an analysis under its record, having first brought it up to date."""
    cards = _cards(study)
    if rescore or _is_stale(analysis.scorings, cards, identity_of(study, record)):
        analysis = scored_by(study, record, replace(analysis, sex=record.labels.sex), study.model)
    elif analysis.sex != record.labels.sex:
        analysis = replace(analysis, sex=record.labels.sex).measured()
    study.analyses.put(record, analysis)
    study.models.note_use(cards[analysis.scoring.name])
    return replace(analysis, id=record.id, clips=())


def refresh(study: Study, before: Iterable[Record]) -> None:
    """After their people changed: measures follow the sex, and scores follow whom a model knows."""
    cards = _cards(study)
    for old in before:
        record = study.record(old)
        if record.awaits_voice:
            continue
        if _is_stale(study.analyses.shown_scorings(record), cards, identity_of(study, record)):
            save(study, record, replace(study.load(record), sex=old.labels.sex))
        elif old.labels.sex != record.labels.sex:
            remeasure_for_sex(study, record)


def rescore_leaks(study: Study) -> None:
    """Scores again those whom a model that trained on them has scored, as format 1 let happen to P303."""
    cards = _cards(study)
    for record in study.register.analysed():
        for name, scoring in study.analyses.scorings(record).items():
            allowed = cards[name].members_for(identity_of(study, record)) if name in cards else scoring.members
            if not set(scoring.members) <= set(allowed):
                save(study, record, study.load(record), rescore=True)


def scored_by(study: Study, record: Record, analysis: Analysis, model: ModelChoice) -> Analysis:
    """And by the bundled models beside it. Nothing is stored."""
    from vowelscope.analysis.scoring import scored
    from vowelscope.networks.bundle import load_with_bundled

    bundles = load_with_bundled(model)
    analysis = heard_by(study, record, analysis, bundles[0])
    return scored(analysis, bundles, identity_of(study, record)).measured()


def heard_by(study: Study, record: Record, analysis: Analysis, bundle: Bundle) -> Analysis:
    """With embeddings that this model can read, from the stored sound if need be."""
    from vowelscope.analysis.scoring import heard

    if bundle.reads(analysis.encoder):
        return analysis
    if not analysis.has_audio:
        raise VowelscopeError(
            f"{record.id} has no audio, and this model cannot read its imported embeddings; choose another model."
        )
    turns = analysis.utterances["turn"]
    clips = [analysis.clips[turn] for turn in turns] if analysis.clips else study.clips(record, turns)
    return heard(analysis, list(map(decode, clips)), bundle)


def _cards(study: Study) -> dict[str, Card]:
    """By name, with the study's own first."""
    return {name: study.models.card(name) for name in (study.models.chosen, *BUNDLED)}


def _is_stale(scorings: Sequence[Scoring], cards: dict[str, Card], identity: Identity) -> bool:
    if not scorings or scorings[0].name != next(iter(cards)):
        return True
    kept_current = [scoring for scoring in scorings if scoring.name in cards]
    return not all(is_current(scoring, cards[scoring.name], identity) for scoring in kept_current)
