"""The top of an explanation: what it is compared with, what is missing, and the downloads."""

from dataclasses import replace
from functools import partial

import streamlit as st

from vowelscope.analysis.result import Analysis
from vowelscope.clinic.ranges import FEWEST_PEOPLE, Reference, read_speech, study_group
from vowelscope.common.sex import SEXES
from vowelscope.dashboard import view_state
from vowelscope.dashboard.actions import action_button
from vowelscope.dashboard.widgets import download, literal
from vowelscope.dashboard.workspace import Workspace
from vowelscope.study import cohort
from vowelscope.study.edits import set_labels
from vowelscope.study.export import export_table, export_textgrid, to_csv
from vowelscope.views.models import model_title

_READERS = "Audiobook readers"


def choose_reference(workspace: Workspace, analysis: Analysis) -> Reference:
    """The readers, or any group in the study that has enough other people of this sex."""
    speakers = workspace.speakers
    person = speakers.loc[analysis.id, "person"]
    peers = (speakers["sex"] == analysis.sex) & (speakers["person"] != person) & speakers["has_audio"]
    groups = {"this study": peers}
    for labels in cohort.groupings(speakers).values():
        groups |= {f"the {group} group": peers & (labels == group) for group in labels.dropna().unique()}
    names = [_READERS, *(name for name, rows in groups.items() if speakers["person"][rows].nunique() >= FEWEST_PEOPLE)]
    chosen = _READERS
    if len(names) > 1:
        chosen = view_state.bound(
            st.selectbox, "Compare with", "compare", names, _READERS, format_func=str.capitalize, width=180
        )
    if chosen == _READERS:
        return read_speech(analysis.sex, rates_from_words=analysis.rates_from_words)
    return study_group(
        speakers[groups[chosen]], person, analysis.sex, chosen, rates_from_words=analysis.rates_from_words
    )


def downloads(workspace: Workspace, analysis: Analysis, n: int, reference: Reference) -> None:
    def report() -> str:
        from vowelscope.views.report import report

        return report(workspace.study, analysis.id, n=n, reference=reference, model=analysis.scoring.name)

    download("Report", report, f"{analysis.id}-report.html")
    menu = st.popover("Tables", key="tables-menu", on_change="rerun")
    if not menu.open:
        return
    with menu:
        if analysis.scoring.name != workspace.study.models.chosen:
            st.caption(f"These hold the scores of the study's own model: {model_title(workspace.study.models.chosen)}.")
        for name in ("utterances", "windows", "vowels", "words", "segments"):
            download(
                f"{name.capitalize()} (CSV)",
                lambda name=name: to_csv(export_table(workspace.study, name, [analysis.id])),
                f"{analysis.id}-{name}.csv",
                type="tertiary",
            )
        if analysis.has_audio:
            download(
                "Alignment (TextGrid)", lambda: export_textgrid(analysis), f"{analysis.id}.TextGrid", type="tertiary"
            )


def show_what_is_missing(workspace: Workspace, analysis: Analysis) -> None:
    for notice in analysis.notices:
        st.info(literal(notice))
    if analysis.awaits_words and not analysis.notices:
        under_way = any(job.running for job in workspace.jobs)
        st.info(
            "The words and vowels are still to come."
            if under_way
            else "The words and vowels are not here yet. If no analysis is running, add the recording again."
        )
    if analysis.sex is None and analysis.has_audio:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown(
                "Ranges and vowel space depend on sex, which is never guessed from a voice. This person is:",
                width="stretch",
            )
            record = workspace.record(analysis.id)
            for sex in SEXES:
                save = partial(set_labels, workspace.study, record, replace(record.labels, sex=sex))
                action_button(sex.capitalize(), f"{sex}-{record.key}", save)
