"""Opens Feng & Chaspari's released embeddings as a study without audio."""

import hashlib
from pathlib import Path

import numpy as np
import pandas as pd

from vowelscope.analysis.result import Analysis
from vowelscope.analysis.settings import Provenance
from vowelscope.audio.logmel import FFT_SIZE, HOP
from vowelscope.audio.samples import RATE
from vowelscope.common.progress import Progress, silent
from vowelscope.inputs.release import ReleasedParticipant, read_release
from vowelscope.networks.catalogue import RELEASED_ENCODER
from vowelscope.study.arrival import Arrival
from vowelscope.study.store import Study

_NOTICE = "Imported embeddings have no audio or words. Times count the participant's speech only."


def import_embeddings(release: str | Path, study: Study, *, progress: Progress = silent) -> list[str]:
    """Adds the released participants to a study, and gives their ids.

    Their scores are out of fold, since the bundled models trained on these people.

    Args:
        release: A clone of the authors' repository.
        study: Where they go.
        progress: Called with the stage and the share that is done.

    Raises:
        VowelscopeError: If the folder is not the release, or is damaged.
    """
    participants = list(read_release(Path(release)))
    ids = []
    for index, participant in enumerate(participants):
        progress("Importing", index / len(participants))
        outcome = Arrival(study, participant.id, participant.labels).finish(_analysis(participant))
        ids += [outcome.record.id] if outcome.record else []
    return ids


def _analysis(participant: ReleasedParticipant) -> Analysis:
    lengths_s = ((participant.frames.astype(float) - 1) * HOP + FFT_SIZE) / RATE
    ends_s = np.cumsum(lengths_s)
    utterances = pd.DataFrame({"start_s": ends_s - lengths_s, "end_s": ends_s, "text": ""})
    return Analysis(
        id=participant.id,
        sex=participant.labels.sex,
        duration_s=float(ends_s[-1]),
        utterances=utterances.assign(saliency=participant.saliency, turn=-1, excluded=False, note=""),
        embeddings=participant.embeddings,
        encoder=RELEASED_ENCODER,
        provenance=Provenance(hashlib.sha256(participant.embeddings.tobytes()).hexdigest()),
        notices=[_NOTICE],
    )
