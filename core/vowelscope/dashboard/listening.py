"""Hearing the recording behind a point on a chart."""

import numpy as np
import streamlit as st

from vowelscope.audio.samples import RATE, decode, encode
from vowelscope.dashboard import view_state
from vowelscope.dashboard.widgets import literal
from vowelscope.dashboard.workspace import Workspace
from vowelscope.study.store import Record, Study

_EXCERPT_S = 20
_LONGEST_GAP_S = 2


def show_excerpt(workspace: Workspace, key: str) -> None:
    record = workspace.study.register.with_key(key)
    if record is None:
        st.caption("That recording has been removed.")
        return
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{literal(record.id)}**", width="content")
        st.audio(_excerpt(workspace.study, record), "audio/flac", autoplay=True)
        if st.button("Open the explanation", key=f"explain-{key}"):
            view_state.open_explanation(record.id, recording_key=key)


def _excerpt(study: Study, record: Record) -> bytes:
    """The participant's utterances from the middle of the recording, with the pauses between them."""
    analysis = study.load(record)
    utterances = analysis.utterances.iloc[analysis.kept]
    spoken_s = (utterances["end_s"] - utterances["start_s"]).cumsum()
    start_s = (spoken_s.iloc[-1] - _EXCERPT_S) / 2
    chosen = utterances[(spoken_s > start_s) & (spoken_s.shift(fill_value=0) < start_s + _EXCERPT_S)]
    gaps_s = (chosen["start_s"].shift(-1) - chosen["end_s"]).fillna(0).clip(0, _LONGEST_GAP_S)
    pieces = []
    for clip, gap_s in zip(study.clips(record, chosen["turn"]), gaps_s, strict=True):
        pieces += [decode(clip), np.zeros(round(gap_s * RATE), np.float32)]
    return encode(np.concatenate(pieces))
