"""Who is measured: a clip of each voice, and ways to correct the choice."""

from typing import Any

import streamlit as st

from vowelscope.analysis.result import Analysis
from vowelscope.dashboard.jobs import Job
from vowelscope.dashboard.player import show_view
from vowelscope.dashboard.widgets import literal, user_errors
from vowelscope.dashboard.workspace import Workspace
from vowelscope.views.markup import clock, render

_SAMPLE_S = 4
_SOMEONE_ELSE = "Someone else"


def show_voices(workspace: Workspace, analysis: Analysis) -> None:
    if not analysis.has_audio or workspace.study.read_only:
        return
    turns = analysis.turns.assign(length_s=analysis.turns["end_s"] - analysis.turns["start_s"])
    voices, guessed = sorted(turns["speaker"].unique()), analysis.participant.startswith("Voice ")
    title = f"Measuring {literal(analysis.participant)}" + (
        f", one of {len(voices)} voices" if len(voices) > 1 else ", the only voice" + " found" * guessed
    )
    with st.expander(
        title + (". Check that it is the right person." if guessed and len(voices) > 1 else ""),
        expanded=guessed and len(voices) > 1,
    ):
        samples = [
            (
                (own["length_s"] - _SAMPLE_S).abs().idxmax(),
                name,
                f"speaks for {clock(own['length_s'].sum())} min" + ", and is measured" * (name == analysis.participant),
            )
            for name, own in turns.groupby("speaker")
        ]
        show_view(render("clips", clips=samples), "voices")
        with st.container(horizontal=True):
            for voice in voices:
                if voice != analysis.participant and st.button(f"Measure {literal(voice)} instead"):
                    _correct(workspace, analysis.id, participant=voice)
            with st.popover("Correct single utterances"):
                names = {t.Index: f"{clock(t.start_s)} {t.speaker}: {t.text[:50]}" for t in turns.itertuples()}
                chosen = st.multiselect(
                    "Utterances (the transcript below plays each)",
                    list(names),
                    format_func=names.__getitem__,
                    width=420,
                )
                speaker = st.selectbox("Are spoken by", list(dict.fromkeys([*voices, _SOMEONE_ELSE])))
                if st.button("Correct them", disabled=not chosen):
                    _correct(workspace, analysis.id, speakers=dict.fromkeys(chosen, speaker))


def _correct(workspace: Workspace, recording: str, **correction: Any) -> None:
    def work(job: Job) -> None:
        from vowelscope.study.corrections import correct_speakers

        correct_speakers(workspace.study, recording, progress=job.progress, **correction)

    with user_errors():
        workspace.start("Correcting the speakers", work)
        st.rerun()
