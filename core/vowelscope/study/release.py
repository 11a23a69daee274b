"""Opens Feng & Chaspari's released embeddings as a study without audio."""

import hashlib
from pathlib import Path

import numpy as np
import pandas as pd

from vowelscope.analysis.result import Analysis
from vowelscope.audio.logmel import FFT_SIZE, HOP
from vowelscope.audio.samples import RATE
from vowelscope.common.progress import Progress, silent
from vowelscope.inputs.release import read_release
from vowelscope.study.editing import add_result
from vowelscope.study.store import Record, Study

_NOTICE = "Imported embeddings have no audio or words. Times count the participant's speech only."


def import_embeddings(release: str | Path, study: Study, *, progress: Progress = silent) -> list[str]:
    """The recordings' ids. Their scores are out of fold, since the bundled model trained on these people."""
    participants = list(read_release(Path(release)))
    ids: list[str] = []
    for participant in participants:
        progress("Importing", len(ids) / len(participants))
        lengths_s = ((participant.frames.astype(float) - 1) * HOP + FFT_SIZE) / RATE
        ends_s = np.cumsum(lengths_s)
        utterances = pd.DataFrame(
            {"start_s": ends_s - lengths_s, "end_s": ends_s, "text": "", "saliency": participant.saliency}
        )
        utterances = utterances.assign(turn=-1, excluded=False, note="")
        analysis = Analysis(
            participant.id, None, float(ends_s[-1]), utterances, participant.embeddings, notices=[_NOTICE]
        )
        record = Record(
            participant.id, hashlib.sha256(participant.embeddings.tobytes()).hexdigest(), participant.labels
        )
        ids.append(add_result(study, record, analysis).id)
    return ids
