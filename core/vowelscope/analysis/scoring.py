"""An analysis's scores, windows and contributions under one model, and questions put to that model."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import torch

from vowelscope.analysis.result import Analysis, Score, Scoring
from vowelscope.explain.contributions import integrated_gradients, occlusion
from vowelscope.explain.saliency import embed
from vowelscope.explain.time_frequency import time_frequency_attribution
from vowelscope.networks.bundle import Bundle
from vowelscope.networks.depression_cnn import DepressionCNN


class Scorer:
    """The members of a model that may score one person. `names` are the person's other names."""

    def __init__(self, bundle: Bundle, analysis: Analysis, names: Sequence[str | None] = ()) -> None:
        self.bundle, self.analysis = bundle, analysis
        self.members = bundle.card.members_for([analysis.id, *names])
        self.embeddings = torch.from_numpy(analysis.embeddings[analysis.kept])
        self.baseline = bundle.training["mean"]

    def scored(self) -> Analysis:
        card, kept = self.bundle.card, self.analysis.kept
        scores: dict[int, Score | None] = dict.fromkeys(card.sizes)
        windows, contributions = [], []
        for n in (n for n in card.sizes if self.members and len(kept) >= n):
            network, step = self.network(n), self.bundle.step(n)
            by_member = network.window_scores(self.embeddings[None])[:, 0, ::step]
            by_seed = by_member.mean(1).view(-1, len(card.seeds)).mean(0).tolist()
            baseline = float(network.window_scores(self.baseline.expand(1, n, -1)).mean())
            scores[n] = Score(float(by_member.mean()), by_seed, baseline)
            windows.append(self._windows(n, by_member.mean(0).numpy()))
            attributed = integrated_gradients(network, self.embeddings, self.baseline, step=step)
            contributions.append(pd.DataFrame({"n": n, "utterance": kept, "contribution": attributed}))
        verdict = card.verdict({n: score.value if score else None for n, score in scores.items()})
        return replace(
            self.analysis,
            scoring=Scoring(
                card.id, scores, self.bundle.distance(self.embeddings.numpy()), verdict, bool(self.members)
            ),
            windows=pd.concat(windows or [self.analysis.windows.iloc[:0]], ignore_index=True),
            contributions=pd.concat(contributions or [self.analysis.contributions.iloc[:0]], ignore_index=True),
        )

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

    def _windows(self, n: int, scores: np.ndarray) -> pd.DataFrame:
        starts, utterances = np.arange(len(scores)) * self.bundle.step(n), self.analysis.utterances
        first, last = self.analysis.kept[starts], self.analysis.kept[starts + n - 1]
        times = {"start_s": utterances["start_s"].to_numpy()[first], "end_s": utterances["end_s"].to_numpy()[last]}
        return pd.DataFrame({"n": n, **times, "score": scores.astype(float), "first": first, "last": last})
