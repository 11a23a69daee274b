"""Writes assets/reference.json: aggregates of the LibriSpeech readers, through the real pipeline."""

from collections import defaultdict
from dataclasses import asdict
from pathlib import Path

import pandas as pd

from vowelscope.analysis.pipeline import analyze_conversation
from vowelscope.analysis.result import Analysis
from vowelscope.analysis.settings import Settings
from vowelscope.audio.decoding import read_audio
from vowelscope.clinic.ranges import RANGES_FILE, ranges_of
from vowelscope.common.plain_data import to_json
from vowelscope.common.progress import Progress, part
from vowelscope.common.sex import SEXES
from vowelscope.inputs.labels import sex_from
from vowelscope.rebuild.librispeech import Clip, list_clips
from vowelscope.rebuild.passages import as_conversation
from vowelscope.rebuild.variation import estimate_variation

_CREDIT = "Aggregates of LibriSpeech (Panayotov et al. 2015, CC BY 4.0): read speech, not clinical norms."
_CLIPS_PER_READER = 14
_FROM_ANY_CLIP = ("pitch_hz", "f0_sd_semitones", "jitter_local", "shimmer_db")
_FROM_MINUTES_OF_TEXT = ("speaking_rate", "articulation_rate", "vowel_space_ratio")


def rebuild_reference(data: Path, progress: Progress) -> None:
    content: dict[str, object] = {"credit": _CREDIT}
    content |= _ranges_by_sex(data, part(progress, 0, 2))
    variation = estimate_variation(data, part(progress, 1, 2))
    content["variation"] = {name: asdict(own) for name, own in variation.items()}
    RANGES_FILE.write_text(to_json(content, indent=1) + "\n", "utf-8")


def _ranges_by_sex(data: Path, progress: Progress) -> dict[str, object]:
    by_reader = defaultdict(list)
    for clip in list_clips(data):
        by_reader[clip.reader].append(clip)
    people: list[dict[str, object]] = []
    vowels = []
    for reader, clips in by_reader.items():
        progress("Measuring the readers", len(people) / len(by_reader))
        read = [clip for clip in clips if clip.text]
        analysis = _analyze((read or clips)[:_CLIPS_PER_READER])
        names = _FROM_ANY_CLIP + (_FROM_MINUTES_OF_TEXT if read else ())
        people.append({"person": reader, "sex": analysis.sex} | {name: analysis.measures[name].value for name in names})
        if read:
            own_means = analysis.vowels.groupby("vowel", as_index=False)[["f1_hz", "f2_hz"]].mean()
            vowels.append(own_means.assign(sex=analysis.sex))
    table = pd.DataFrame(people)
    means = pd.concat(vowels).groupby(["sex", "vowel"]).mean().round()
    return {
        sex: {"ranges": ranges_of(table[table["sex"] == sex]), "vowels": means.loc[sex].to_dict("index")}
        for sex in SEXES
    }


def _analyze(clips: list[Clip]) -> Analysis:
    sounds = [read_audio(clip.path).mixed() for clip in clips]
    return analyze_conversation(as_conversation(clips, sounds), sex_from(clips[0].sex), Settings())
