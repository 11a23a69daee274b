"""Rebuilds everything in models/: the networks, their cards and their evaluations."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from vowelscope.analysis.reading import read_recording
from vowelscope.analysis.result import Analysis
from vowelscope.analysis.settings import Settings
from vowelscope.common.progress import Progress
from vowelscope.inputs.release import read_release
from vowelscope.networks.bundle import Bundle, load_bundle
from vowelscope.networks.card import Recipe
from vowelscope.networks.catalogue import CONTROL, DEFAULT_MODEL, PAPER
from vowelscope.networks.evidence import Evaluation, Faithfulness
from vowelscope.networks.roster import DAIC_IDS, Identity
from vowelscope.networks.vowel_cnn import VOWEL_FILE, VowelCNN
from vowelscope.rebuild.alternatives import compare_alternatives
from vowelscope.rebuild.readers import analyze_readers, summarise_readers
from vowelscope.rebuild.voice_network import train_voice_encoder
from vowelscope.rebuild.vowel_network import evaluate_vowel_cnn, train_classes, train_embedding
from vowelscope.speech.conversation import find_conversation
from vowelscope.study.cohort import DEPRESSION_CLASSES
from vowelscope.training.audit import Speech, audit
from vowelscope.training.cross_validation import Plan, train_bundle
from vowelscope.training.examples import Example
from vowelscope.training.faithfulness import check_attributions, summarise

# A rule, so that a model knows whom it saw without carrying a row about any participant.
_FOLDS = {str(person): person % 5 for person in DAIC_IDS}
# The seeds are the first three and the epochs are the authors': nothing is chosen by its result.
PLANS = {
    PAPER: Plan(Recipe("paper", remove_sex=False, overlap=True), sizes=(10, 21, 42), seeds=(0, 1, 2), folds=_FOLDS),
    CONTROL: Plan(Recipe("stable", remove_sex=True), sizes=(10, 21, 42), seeds=(0, 1, 2), folds=_FOLDS),
}
_NAMES = {PAPER: "The paper's model", CONTROL: "The control, with sex removed"}
_RECIPES = {
    PAPER: "Feng & Chaspari's Algorithm 1, with their layers and epochs.",
    CONTROL: "Batches balanced over sex and label, Algorithm 1's perturbation, and the sex direction removed.",
}
_REPEATABLE = (
    "Speech is levelled to −40 dBFS, a window starts at every utterance, and five folds of three seeds are averaged."
)
_DATA = (
    "The depression CNNs trained on the released embeddings of 142 DAIC-WOZ participants, labelled by PHQ-8 ≥ 10. "
    "The vowel CNN and the voice encoder trained from a random start on LibriSpeech readers."
)
_CREDIT = (
    "Method and embeddings: Feng & Chaspari 2023 (Apache-2.0). "
    "DAIC-WOZ: USC Institute for Creative Technologies, for non-commercial research. "
    "LibriSpeech: Panayotov et al. 2015 (CC BY 4.0)."
)
_LIMITS = (
    "American English interviews with a virtual agent, from one microphone set-up, "
    "labelled by a questionnaire and not by a diagnosis. It is not a medical device."
)


def rebuild_models(data: Path, folder: Path, progress: Progress, *, keep: Collection[str] = ()) -> None:
    """`folder` is the one that the bundled models load from. `keep` may name the slow networks, vowel and voice."""
    if "voice" not in keep:
        train_voice_encoder(data, progress).export(folder)
    if "vowel" not in keep:
        trained = train_classes(train_embedding(data, progress), data, progress)
        (folder / VOWEL_FILE).write_bytes(trained.files()[VOWEL_FILE])
    vowel = VowelCNN.read(folder)

    examples = participants(data)
    bundles = {name: train_model(name, examples, vowel, progress) for name in PLANS}
    for name, bundle in bundles.items():
        (folder / name).mkdir(exist_ok=True)
        bundle.write(folder / name, with_encoder=False)

    speech = interview_speech(data, progress)
    readers = analyze_readers(data, progress)
    for name, bundle in bundles.items():
        evaluation = with_checks(name, bundle, examples, speech, readers, progress)
        if name == DEFAULT_MODEL:
            released = list(read_release(data / "feng2023"))
            phq = np.array([person.labels.phq for person in released])
            frames = [person.frames for person in released]
            evaluation = replace(
                evaluation,
                released_audit=audit(load_bundle(data / "feng2023"), examples, speech, progress=progress),
                alternatives=compare_alternatives(examples, phq, frames, PLANS[name], progress),
                vowel_cnn=evaluate_vowel_cnn(vowel, data, progress),
            )
        replace(bundle.card, evaluation=evaluation).write(folder / name)


def participants(data: Path) -> list[Example]:
    return [
        Example(
            id=person.id,
            person=person.id,
            sex=person.labels.sex,
            label=int(bool(person.labels.depressed)),
            embeddings=person.embeddings,
            saliency=person.saliency,
            split=person.labels.columns["split"],
            identity=Identity(person.id),
        )
        for person in read_release(data / "feng2023")
    ]


def train_model(name: str, examples: Sequence[Example], vowel: VowelCNN, progress: Progress) -> Bundle:
    about = {"Data": _DATA, "Credit": _CREDIT, "Recipe": f"{_RECIPES[name]} {_REPEATABLE}", "Limits": _LIMITS}
    return train_bundle(
        examples,
        PLANS[name],
        vowel,
        name=_NAMES[name],
        target="depression",
        classes=DEPRESSION_CLASSES,
        about=about,
        progress=progress,
    )


def with_checks(
    name: str,
    bundle: Bundle,
    examples: Sequence[Example],
    speech: Speech,
    readers: Sequence[Analysis],
    progress: Progress,
) -> Evaluation:
    return replace(
        bundle.card.evaluation,
        audit=audit(bundle, examples, speech, progress=progress),
        faithfulness={n: _faithfulness(bundle, examples, n, progress) for n in bundle.card.sizes},
        readers=summarise_readers(readers, name),
    )


def interview_speech(data: Path, progress: Progress) -> Speech:
    folder = data / "interviews" / "901_P"
    recording = read_recording(folder / "901_AUDIO.flac", folder / "901_TRANSCRIPT.csv", None, Settings())
    conversation = find_conversation("901", recording.audio, recording.transcript, None, progress)
    return Speech([conversation.clips[index] for index in conversation.own_turns], "a LibriSpeech reader")


def _faithfulness(bundle: Bundle, examples: Sequence[Example], n: int, progress: Progress) -> Faithfulness:
    """Over the dev participants, each scored out of fold."""
    progress(f"Checking the attributions for n = {n}", 0)
    checks = []
    for example in examples:
        if example.split == "dev":
            ensemble = bundle.ensemble(n, bundle.card.members_for(example.identity))
            checks.append(check_attributions(ensemble, example.embeddings, bundle.baseline))
    return summarise(checks)
