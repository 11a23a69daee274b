"""One speaker's vowel chart, whose tokens play when clicked."""

import streamlit as st

from vowelscope.analysis.result import Analysis
from vowelscope.dashboard.widgets import show_chart, takeaway
from vowelscope.measures.definitions import MEASURES
from vowelscope.views.vowel_space import speaker_chart


def show_vowels(analysis: Analysis, scale: str = "Hz") -> None:
    tokens = len(analysis.kept_vowels.dropna())
    ratio = analysis.measures["vowel_space_ratio"].value
    if not tokens:
        reasons = [fault.reason for fault in analysis.faults if fault.hides_formants]
        st.caption(f"There are no vowels to plot. {' '.join(reasons) or 'They need audio and English words.'}")
        return
    size = f", in a space {ratio:.2f} times that of carefully spoken words" if ratio else ""
    takeaway(f"{tokens:,} vowels were measured{size}. Click a dot to hear it.")
    if fault := MEASURES["vowel_space_ratio"].spoiler(analysis.faults):
        st.caption(f"{fault.reason} That can displace the vowels.")
    with st.container(key="audible"):
        show_chart(speaker_chart(analysis, scale), "vowels")
