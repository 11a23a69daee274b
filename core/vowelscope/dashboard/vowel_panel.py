"""One speaker's vowel chart, whose tokens play when clicked."""

import streamlit as st

from vowelscope.analysis.result import Analysis
from vowelscope.dashboard.widgets import show_chart, takeaway
from vowelscope.measures.definitions import MEASURES
from vowelscope.views.vowel_space import speaker_chart


def show_vowels(analysis: Analysis, scale: str = "Hz") -> None:
    tokens, ratio = len(analysis.kept_vowels.dropna()), analysis.measures["vowel_space_ratio"].value
    if not tokens:
        st.caption("There are no vowel tokens to plot: they need audio and English words.")
        return
    size = f", in a space {ratio:.2f} times that of carefully spoken words" if ratio else ""
    takeaway(f"{tokens:,} vowels were measured{size}. Click a dot to hear it.")
    if fault := MEASURES["vowel_space_ratio"].spoiler(analysis.faults):
        st.caption(f"{fault.reason} That can displace the vowels.")
    with st.container(key="audible"):
        show_chart(speaker_chart(analysis, scale), "vowels")
