"""The bundled models on real voices: their spread, their repeatability and the paper's Table 6."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from vowelscope.analysis.result import Analysis
from vowelscope.analysis.scoring import heard_and_scored
from vowelscope.analysis.settings import Provenance
from vowelscope.analysis.tabulation import bare_analysis, with_speech
from vowelscope.audio.decoding import read_audio
from vowelscope.audio.samples import RATE
from vowelscope.common.progress import Progress, silent
from vowelscope.common.sex import SEXES
from vowelscope.inputs.labels import sex_from
from vowelscope.inputs.transcripts import Turn
from vowelscope.measures.opensmile_frames import voice_frames
from vowelscope.measures.vowel_tokens import no_phonetics
from vowelscope.measures.windows import WINDOW_MEASURES
from vowelscope.networks.bundle import load_bundle
from vowelscope.networks.ensemble import Ensemble
from vowelscope.networks.evidence import Readers, ReaderScores
from vowelscope.networks.roster import Identity
from vowelscope.rebuild.librispeech import Clip, list_clips
from vowelscope.research.correlations import correlation_table
from vowelscope.speech.activity import find_speech, join_fragments
from vowelscope.speech.conversation import Conversation
from vowelscope.study.store import digest

_DROPPED = 5


def clips_by_reader(data: Path) -> dict[str, list[Clip]]:
    """Of the readers of whom there are minutes, and not seconds."""
    by_reader = defaultdict(list)
    for clip in list_clips(data):
        if clip.text:
            by_reader[clip.reader].append(clip)
    return dict(by_reader)


def analyze_readers(data: Path, progress: Progress) -> list[Analysis]:
    by_reader = clips_by_reader(data)
    analyses = []
    for index, clips in enumerate(by_reader.values()):
        progress("Scoring the readers", index / len(by_reader))
        analyses.append(analyze_reader(clips))
    return analyses


def analyze_reader(clips: Sequence[Clip]) -> Analysis:
    """Their clips as one recording, cut at its pauses like any other. Words and formants are not needed."""
    samples = np.concatenate([read_audio(clip.path).mixed() for clip in clips])
    turns = join_fragments([Turn(start_s, end_s, "Reader", "") for start_s, end_s in find_speech(samples)])
    speech = [samples[round(turn.start_s * RATE) : round(turn.end_s * RATE)] for turn in turns]
    conversation = Conversation(clips[0].reader, len(samples) / RATE, turns, speech, "Reader")
    analysis = bare_analysis(conversation, sex_from(clips[0].sex), Provenance())
    analysis = heard_and_scored(analysis, speech, None, Identity(), silent)
    return with_speech(analysis, conversation, voice_frames(speech), no_phonetics(speech)).measured()


def summarise_readers(analyses: Sequence[Analysis], model: str) -> Readers:
    bundle = load_bundle(model)
    return Readers(
        people=len(analyses),
        hours=sum(analysis.duration_s for analysis in analyses) / 3600,
        sizes={n: _scores(analyses, bundle.ensemble(n)) for n in bundle.card.sizes},
        correlations=_table_6({analysis.id: analysis.under(model) for analysis in analyses}).to_dict("list"),
    )


def _scores(analyses: Sequence[Analysis], ensemble: Ensemble) -> ReaderScores:
    whole = np.array([ensemble.score(analysis.embeddings) for analysis in analyses])
    shifted = np.array([ensemble.score(analysis.embeddings[_DROPPED:]) for analysis in analyses])
    halves = []
    for analysis in analyses:
        if len(analysis.embeddings) >= 2 * ensemble.n:
            halves.append([ensemble.score(half) for half in np.array_split(analysis.embeddings, 2)])
    first, second = np.array(halves).T
    sexes = np.array([analysis.sex for analysis in analyses])
    return ReaderScores(
        lowest=float(whole.min()),
        highest=float(whole.max()),
        sd=float(whole.std(ddof=1)),
        mean_by_sex={sex: float(whole[sexes == sex].mean()) for sex in SEXES},
        halves_people=len(halves),
        halves_r=float(np.corrcoef(first, second)[0, 1]),
        halves_mean_gap=float(np.abs(first - second).mean()),
        largest_move=float(np.abs(whole - shifted).max()),
    )


def _table_6(analyses: Mapping[str, Analysis]) -> pd.DataFrame:
    tables = []
    for reader, analysis in analyses.items():
        moments = pd.DataFrame(digest.window_moments(analysis.windows), columns=digest.MOMENT_COLUMNS)
        measures = np.array(list(WINDOW_MEASURES))[moments["measure"].astype(int)]
        tables.append(moments.astype({"n": int}).assign(measure=measures, person=reader, sex=analysis.sex))
    return correlation_table(pd.concat(tables, ignore_index=True))
