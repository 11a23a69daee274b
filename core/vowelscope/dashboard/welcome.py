"""What a visitor reads first: the idea, and a click to each of the demo's best examples."""

import streamlit as st

from vowelscope.dashboard import view_state

_RECOVERS = "synthetic-f1"


def show_welcome() -> None:
    with st.container(key="welcome"):
        st.markdown(
            "**Depression can slow and flatten speech.** Vowelscope measures that, and follows it from visit to visit. "
            "It also explains Feng & Chaspari's model of depression, retrained here. "
            "The measures are sound; the model's score turns out to follow sex, not depression."
        )
        with st.container(horizontal=True, gap="xsmall"):
            if st.button("Hear someone recover", type="primary", icon=":material/play_arrow:"):
                view_state.remember(person=_RECOVERS, person_key=None)
                st.switch_page("pages/visits.py")
            if st.button("Why the score fails"):
                st.switch_page("pages/model.py")
            if st.button("Try a recording"):
                view_state.remember(study="own")
                st.switch_page("pages/speakers.py")
