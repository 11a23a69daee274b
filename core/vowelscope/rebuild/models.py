"""Rebuilds everything in models/: the networks, their card and their evaluation."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file, save_file

from vowelscope.analysis.reading import read_recording
from vowelscope.analysis.settings import Settings
from vowelscope.common.progress import Progress
from vowelscope.explain.faithfulness import faithfulness
from vowelscope.inputs.release import read_release
from vowelscope.networks.bundle import VOWEL_FILE, Bundle, load_bundle
from vowelscope.networks.roster import DAIC_IDS, Identity
from vowelscope.networks.vowel_cnn import VowelCNN
from vowelscope.rebuild.alternatives import compare_alternatives
from vowelscope.rebuild.voice_network import train_voice_encoder
from vowelscope.rebuild.vowel_network import evaluate_vowel_cnn, train_classes, train_embedding
from vowelscope.speech.conversation import find_conversation
from vowelscope.speech.voice_encoder import WEIGHTS_FILE
from vowelscope.study.cohort import DEPRESSION_CLASSES
from vowelscope.training.audit import audit
from vowelscope.training.cross_validation import Plan, train_bundle
from vowelscope.training.examples import Example
from vowelscope.training.recipes import Recipe

# A rule, so that the model knows whom it saw without carrying a row about any participant.
_PLAN = Plan(Recipe(), sizes=(10, 21, 42), seeds=(0, 1, 2), folds={str(person): person % 5 for person in DAIC_IDS})
_ABOUT = {
    "Data": "The depression CNNs trained on the released embeddings "
    "of 142 DAIC-WOZ participants, labelled by PHQ-8 ≥ 10. "
    "The vowel CNN and the voice encoder trained from a random start on LibriSpeech readers.",
    "Credit": "Method and embeddings: Feng & Chaspari 2023 (Apache-2.0). "
    "DAIC-WOZ: USC Institute for Creative Technologies, "
    "for non-commercial research. LibriSpeech: Panayotov et al. 2015 (CC BY 4.0).",
    "Recipe": "Stable: batches balanced over sex and label, "
    "a window at every utterance, Algorithm 1's perturbation, the "
    "sex direction removed, and speech levelled to −40 dBFS. Five folds of three seeds are averaged.",
    "Limits": "American English interviews with a virtual agent, "
    "from one microphone set-up, labelled by a questionnaire "
    "and not by a diagnosis. It is not a medical device.",
}


def rebuild_models(data: Path, folder: Path, progress: Progress, *, keep: Collection[str] = ()) -> None:
    """`keep` may name "vowel" and "voice", the slow networks, to leave them as they are."""
    if "voice" not in keep:
        save_file(train_voice_encoder(data, progress).state_dict(), folder / WEIGHTS_FILE)
    vowel = (
        VowelCNN(load_file(folder / VOWEL_FILE))
        if "vowel" in keep
        else train_classes(train_embedding(data, progress), data, progress)
    )
    released = list(read_release(data / "feng2023"))
    examples = [
        Example(
            p.id,
            p.id,
            p.labels.sex,
            int(bool(p.labels.depressed)),
            p.embeddings,
            p.saliency,
            p.labels.columns["split"],
            Identity(p.id),
        )
        for p in released
    ]
    bundle = train_bundle(
        examples,
        _PLAN,
        vowel,
        name="Bundled",
        target="depression",
        classes=DEPRESSION_CLASSES,
        about=_ABOUT,
        progress=progress,
    )
    bundle.write(folder)  # the released model's loader borrows from it
    clips = _interview_clips(data, progress)
    phq, frames = np.array([p.labels.phq for p in released]), [p.frames for p in released]
    evidence = {
        "audit": audit(bundle, examples, clips, progress=progress),
        "released_audit": audit(load_bundle(data / "feng2023"), examples, clips, progress=progress),
        "faithfulness": _faithfulness(bundle, examples, progress),
        "alternatives": compare_alternatives(examples, phq, frames, _PLAN, progress),
        "vowel_cnn": evaluate_vowel_cnn(vowel, data, progress),
    }
    replace(bundle.card, evaluation=bundle.card.evaluation | evidence).write(folder)


def _interview_clips(data: Path, progress: Progress) -> list[np.ndarray]:
    folder = data / "interviews" / "901_P"
    recording = read_recording(folder / "901_AUDIO.flac", folder / "901_TRANSCRIPT.csv", None, Settings())
    conversation = find_conversation("901", recording.audio, recording.transcript, None, progress)
    return [conversation.clips[index] for index in conversation.own_turns]


def _faithfulness(bundle: Bundle, examples: list[Example], progress: Progress) -> dict[str, Any]:
    """Means over the dev participants, each scored out of fold."""
    results = {}
    for n, network in bundle.depression.items():
        progress(f"Checking the attributions for n = {n}", 0)
        checks = [
            faithfulness(
                network.members(bundle.card.members_for(e.identity)),
                torch.from_numpy(e.embeddings),
                bundle.training["mean"],
                step=1,
            )
            for e in examples
            if e.split == "dev"
        ]
        gaps = [check["completeness_gap"] for check in checks if check["completeness_error"] > 0.02]
        results[str(n)] = {name: np.mean([check[name] for check in checks]) for name in checks[0]} | {
            "people_complete_within_2_percent": len(checks) - len(gaps),
            "largest_gap_of_the_others": max(gaps, default=None),
            "people_where_top_moves_more": sum(
                check["move_without_top"] > check["move_without_random"] for check in checks
            ),
            "people": len(checks),
        }
    return results
