"""One utterance's note, and leaving it out."""

import streamlit as st

from vowelscope.analysis.result import Analysis
from vowelscope.common.errors import VowelscopeError
from vowelscope.dashboard.actions import action_button
from vowelscope.study.edits import annotate
from vowelscope.study.store import Record, Study


def show_annotation(study: Study, record: Record, analysis: Analysis, index: int) -> None:
    utterance = analysis.utterance_keys()[index]
    note = analysis.utterances["note"].iloc[index]
    excluded = bool(analysis.utterances["excluded"].iloc[index])
    target = f"{record.key}-{utterance}"
    field = f"note-{target}-{note}"  # it starts afresh when the stored note changes

    def save_note() -> str:
        typed = st.session_state[field]
        try:
            annotate(study, record, utterance, note=typed, seen_note=note)
        except VowelscopeError as error:
            raise VowelscopeError(f"{error} You wrote: {typed}") from error
        return "Saved the note."

    def switch_exclusion() -> None:
        annotate(study, record, utterance, excluded=not excluded)

    with (
        st.popover("Edit the note" if note else "Add a note", icon=":material/edit_note:", key=f"open-{target}"),
        st.form(f"form-{target}", border=False),
    ):
        st.text_area("Note", note, max_chars=2000, width=360, key=field)
        action_button("Save the note", f"save-{target}", save_note, in_form=True)
    if excluded:
        action_button("Include again", f"include-{target}", switch_exclusion, icon=":material/undo:")
    else:
        action_button("Exclude", f"exclude-{target}", switch_exclusion, icon=":material/block:")
