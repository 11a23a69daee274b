"""An analysis's scores, windows and contributions under one model, and questions put to that model."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from vowelscope.analysis.result import Analysis, Score, Scoring
from vowelscope.analysis.tabulation import with_hearing
from vowelscope.audio.samples import gain_to_level
from vowelscope.common.errors import VowelscopeError
from vowelscope.common.progress import Progress, silent
from vowelscope.common.threads import one_thread
from vowelscope.explain.contributions import integrated_gradients, occlusion
from vowelscope.explain.saliency import hear
from vowelscope.networks.bundle import Bundle, load_with_bundled
from vowelscope.networks.catalogue import ModelChoice, name_of
from vowelscope.networks.ensemble import Ensemble
from vowelscope.networks.roster import Identity


def heard_and_scored(
    analysis: Analysis, speech: Sequence[np.ndarray], model: ModelChoice, identity: Identity, progress: Progress
) -> Analysis:
    """By the chosen model and the bundled ones. `speech` has the sound of each utterance."""
    bundles = load_with_bundled(model)
    analysis = replace(analysis, gain=gain_to_level(speech))
    analysis = heard(analysis, speech, bundles[0], progress)
    return scored(analysis, bundles, identity)


@one_thread()
def heard(analysis: Analysis, speech: Sequence[np.ndarray], bundle: Bundle, progress: Progress = silent) -> Analysis:
    """With the embeddings of this model's encoder, and the vowel network's saliency and segments."""
    utterances = []
    for index, clip in enumerate(speech):
        progress("Running the networks", index / len(speech))
        levelled = clip * analysis.gain
        utterance = hear(bundle.vowel, levelled)
        if bundle.encoder is not bundle.vowel:
            utterance = utterance._replace(embedding=bundle.encoder.encode(levelled))
        utterances.append(utterance)
    return with_hearing(analysis, utterances, bundle.encoder_id)


@one_thread()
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
        self.embeddings = analysis.embeddings[analysis.kept]

    def scoring(self) -> Scoring:
        card = self.bundle.card
        scores: dict[int, Score] = {}
        windows = []
        contributions = []
        for n in card.sizes:
            if self.members and len(self.embeddings) >= n:
                ensemble = self._ensemble(n)
                by_seed = ensemble.by_seed(self.embeddings)
                scores[n] = self._score(ensemble, by_seed)
                windows.append(self._windows(ensemble, by_seed.mean(0)))
                shares = integrated_gradients(ensemble, self.embeddings, self.bundle.baseline)
                contributions.append(self._contributions(n, shares))

        verdicts = [card.verdict(n, scores[n].value) for n in sorted(scores, reverse=True)]
        scoring = Scoring(
            name=name_of(card),
            model=card.id,
            encoder=self.analysis.encoder,
            members=self.members,
            scores={n: scores.get(n) for n in card.sizes},
            distance=self.bundle.distance(self.embeddings),
            verdict=next(filter(None, verdicts), None),
        )
        if not scores:
            return scoring
        return replace(
            scoring,
            windows=pd.concat(windows, ignore_index=True),
            contributions=pd.concat(contributions, ignore_index=True),
        )

    def occlusion(self, n: int) -> pd.DataFrame:
        """With the columns of a scoring's contributions."""
        return self._contributions(n, occlusion(self._ensemble(n), self.embeddings, self.bundle.baseline))

    def time_frequency(self, n: int, utterance: int, clip: np.ndarray) -> np.ndarray:
        from vowelscope.explain.time_frequency import time_frequency_attribution  # loads Captum

        if self.bundle.encoder is not self.bundle.vowel:
            raise VowelscopeError("This model's encoder cannot be traced to time and frequency; choose another model.")
        position = int(np.searchsorted(self.analysis.kept, utterance))
        levelled = clip * self.analysis.gain
        return time_frequency_attribution(self.bundle.vowel, self._ensemble(n), self.embeddings, position, levelled)

    def encode(self, clips: Sequence[np.ndarray]) -> np.ndarray:
        """Of other sound, brought to the model's level by this recording's gain."""
        return np.array([self.bundle.encoder.encode(clip * self.analysis.gain) for clip in clips])

    def window_score(self, embeddings: np.ndarray) -> float:
        """Of one window, whose size is their number."""
        return self._ensemble(len(embeddings)).score(embeddings)

    def _ensemble(self, n: int) -> Ensemble:
        return self.bundle.ensemble(n, self.members)

    def _score(self, ensemble: Ensemble, by_seed: np.ndarray) -> Score:
        average_window = np.tile(self.bundle.baseline, (ensemble.n, 1))
        return Score(float(by_seed.mean()), by_seed.mean(1).tolist(), ensemble.score(average_window))

    def _contributions(self, n: int, by_seed: np.ndarray) -> pd.DataFrame:
        columns = {
            "n": n,
            "utterance": self.analysis.kept,
            "contribution": by_seed.mean(0),
            "lowest_seed": by_seed.min(0),
            "highest_seed": by_seed.max(0),
        }
        return pd.DataFrame(columns)

    def _windows(self, ensemble: Ensemble, scores: np.ndarray) -> pd.DataFrame:
        utterances = self.analysis.utterances
        starts = np.arange(len(scores)) * ensemble.step
        first = self.analysis.kept[starts]
        last = self.analysis.kept[starts + ensemble.n - 1]
        columns = {
            "n": ensemble.n,
            "start_s": utterances["start_s"].to_numpy()[first],
            "end_s": utterances["end_s"].to_numpy()[last],
            "score": scores.astype(float),
            "first": first,
            "last": last,
        }
        return pd.DataFrame(columns)
