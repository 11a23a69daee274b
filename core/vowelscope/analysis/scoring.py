"""An analysis's scores, windows and contributions under one model, and questions put to that model."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import torch

from vowelscope.analysis.result import Analysis, Score, Scoring
from vowelscope.analysis.tabulation import with_hearing
from vowelscope.audio.samples import gain_to_level
from vowelscope.common.progress import Progress, silent
from vowelscope.explain.contributions import integrated_gradients, occlusion
from vowelscope.explain.saliency import embed, hear
from vowelscope.explain.time_frequency import time_frequency_attribution
from vowelscope.networks.bundle import Bundle, load_with_bundled
from vowelscope.networks.catalogue import ModelChoice, name_of
from vowelscope.networks.depression_cnn import DepressionCNN
from vowelscope.networks.roster import Identity
from vowelscope.networks.threads import one_thread


def heard_and_scored(
    analysis: Analysis, speech: Sequence[np.ndarray], model: ModelChoice, identity: Identity, progress: Progress
) -> Analysis:
    """By the chosen model and the bundled ones. `speech` has the sound of each utterance."""
    bundles = load_with_bundled(model)
    with one_thread():
        analysis = replace(analysis, gain=gain_to_level(speech))
        analysis = heard(analysis, speech, bundles[0], progress)
        return scored(analysis, bundles, identity)


def heard(analysis: Analysis, speech: Sequence[np.ndarray], bundle: Bundle, progress: Progress = silent) -> Analysis:
    """With the embeddings, saliency and segments of this model's encoder."""
    utterances = []
    for index, clip in enumerate(speech):
        progress("Running the networks", index / len(speech))
        utterances.append(hear(bundle.vowel, clip * analysis.gain))
    return with_hearing(analysis, utterances, bundle.encoder_id)


def scored(analysis: Analysis, bundles: Sequence[Bundle], identity: Identity) -> Analysis:
    """By each of the models that can read its embeddings."""
    readers = [bundle for bundle in bundles if bundle.reads(analysis.encoder)]
    scorers = [Scorer(bundle, analysis, bundle.card.members_for(identity)) for bundle in readers]
    return replace(analysis, scorings=[scorer.scoring() for scorer in scorers])


class Scorer:
    """Some members of a model, and one recording."""

    def __init__(self, bundle: Bundle, analysis: Analysis, members: Sequence[int]) -> None:
        self.bundle = bundle
        self.analysis = analysis
        self.members = list(members)
        self.embeddings = torch.from_numpy(analysis.embeddings[analysis.kept])
        self.baseline = bundle.training["mean"]

    def scoring(self) -> Scoring:
        card = self.bundle.card
        sizes = [n for n in card.sizes if self.members and len(self.embeddings) >= n]
        by_member = {n: self._window_scores(n) for n in sizes}
        scores = {n: self._score(n, by_member[n]) for n in sizes}
        verdicts = [card.verdict(n, scores[n].value) for n in sorted(sizes, reverse=True)]
        scoring = Scoring(
            name=name_of(card),
            model=card.id,
            encoder=self.analysis.encoder,
            members=self.members,
            scores={n: scores.get(n) for n in card.sizes},
            distance=self.bundle.distance(self.embeddings.numpy()),
            verdict=next(filter(None, verdicts), None),
        )
        if not sizes:
            return scoring
        windows = pd.concat([self._windows(n, by_member[n].mean(0).numpy()) for n in sizes], ignore_index=True)
        contributions = pd.concat([self._contributions(n) for n in sizes], ignore_index=True)
        return replace(scoring, windows=windows, contributions=contributions)

    def network(self, n: int) -> DepressionCNN:
        return self.bundle.depression[n].members(self.members)

    def occlusion(self, n: int) -> pd.Series:
        """By utterance."""
        falls = occlusion(self.network(n), self.embeddings, self.baseline, step=self.bundle.step(n))
        return pd.Series(falls, self.analysis.kept)

    def time_frequency(self, n: int, utterance: int, clip: np.ndarray) -> np.ndarray:
        position, levelled = int(np.searchsorted(self.analysis.kept, utterance)), clip * self.analysis.gain
        network, embeddings = self.network(n), self.embeddings.numpy()
        return time_frequency_attribution(
            self.bundle.vowel, network, embeddings, position, levelled, step=self.bundle.step(n)
        )

    def score_of_clips(self, clips: Sequence[np.ndarray], n: int) -> float:
        """Of other sound, brought to the model's level by this recording's gain."""
        embeddings = np.array([embed(self.bundle.vowel, clip * self.analysis.gain) for clip in clips])
        return float(
            self.network(n).window_scores(torch.from_numpy(embeddings)[None])[..., :: self.bundle.step(n)].mean()
        )

    def _window_scores(self, n: int) -> torch.Tensor:
        """(members, windows)."""
        return self.network(n).window_scores(self.embeddings[None])[:, 0, :: self.bundle.step(n)]

    def _score(self, n: int, by_member: torch.Tensor) -> Score:
        by_fold_and_seed = by_member.mean(1).view(-1, len(self.bundle.card.seeds))
        baseline = self.network(n).window_scores(self.baseline.expand(1, n, -1)).mean()
        return Score(float(by_member.mean()), by_fold_and_seed.mean(0).tolist(), float(baseline))

    def _contributions(self, n: int) -> pd.DataFrame:
        values = integrated_gradients(self.network(n), self.embeddings, self.baseline, step=self.bundle.step(n))
        return pd.DataFrame({"n": n, "utterance": self.analysis.kept, "contribution": values})

    def _windows(self, n: int, scores: np.ndarray) -> pd.DataFrame:
        starts, utterances = np.arange(len(scores)) * self.bundle.step(n), self.analysis.utterances
        first, last = self.analysis.kept[starts], self.analysis.kept[starts + n - 1]
        times = {"start_s": utterances["start_s"].to_numpy()[first], "end_s": utterances["end_s"].to_numpy()[last]}
        return pd.DataFrame({"n": n, **times, "score": scores.astype(float), "first": first, "last": last})
