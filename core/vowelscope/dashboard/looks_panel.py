"""The recordings that need a listener: those that wait for a choice of voice, and those that are held."""

from dataclasses import replace

import streamlit as st

from vowelscope.dashboard.actions import action_button
from vowelscope.dashboard.voice_choice import heard, one_person_button, show_choice, show_clip
from vowelscope.dashboard.widgets import literal
from vowelscope.dashboard.workspace import Workspace
from vowelscope.study.edits import set_labels
from vowelscope.study.store import Record
from vowelscope.study.voices import Look, accepted_visits, awaiting_a_look, confirm_voice
from vowelscope.views.voices import about_held

_OPEN = "looks-open"
_ICON = ":material/hearing:"


def show_looks(workspace: Workspace, *, opens: bool) -> None:
    """Where it `opens`, it does so for something new, and is as the user left it after that.

    Elsewhere it stays folded until asked, so that one person's question does not stand over another's results.
    """
    looks = workspace.cached(awaiting_a_look)
    if not looks:
        return
    if opens:
        keys = {look.record.key for look in looks}
        is_new = not keys <= st.session_state.get("looks-seen", set())
        st.session_state["looks-seen"] = keys
        st.session_state["looks"] = st.session_state[_OPEN] = is_new or st.session_state.get(_OPEN, True)
        panel = st.expander(_title(looks), icon=_ICON, key="looks", on_change=_note_opening)
    else:
        panel = st.expander(_title(looks), icon=_ICON, key="folded-looks", on_change="rerun")
    if panel.open:
        with panel:
            record, reason = _chosen(looks)
            if reason == "voice":
                _ask_for_the_voice(workspace, record)
            else:
                _ask_for_the_person(workspace, record)


def _note_opening() -> None:
    st.session_state[_OPEN] = st.session_state["looks"]


def _title(looks: list[Look]) -> str:
    if len(looks) > 1:
        return f"**{len(looks)} recordings need a listen**"
    record, reason = looks[0]
    question = "who is the participant?" if reason == "voice" else f"is this {literal(record.person.code)}?"
    return f"**{literal(record.id)} needs a listen:** {question}"


def _chosen(looks: list[Look]) -> Look:
    if len(looks) == 1:
        return looks[0]
    by_key = {look.record.key: look for look in looks}
    key = st.selectbox("Recording to listen to", list(by_key), format_func=lambda key: by_key[key].record.id, width=280)
    return by_key[key]


def _ask_for_the_voice(workspace: Workspace, record: Record) -> None:
    def remove() -> str:
        workspace.study.remove(record)
        return f"Removed {record.id}."

    if len(heard(workspace, record).voices) == 1:
        doubt = f"The only voice in **{literal(record.id)}** seems to be a clinician's."
    else:
        doubt = f"Nothing shows which voice in **{literal(record.id)}** is the participant's."
    st.markdown(f"{doubt} It has no measures until you choose.")
    show_choice(workspace, record, None, "waiting")
    with st.container(horizontal=True, gap="medium"):
        if len(heard(workspace, record).voices) > 1:
            one_person_button(workspace, record)
        with st.popover("Remove this recording", type="tertiary", key=f"waiting-removal-{record.key}"):
            st.markdown("This deletes its sound, text and voice prints from the study.")
            action_button(f"Remove {literal(record.id)}", f"remove-waiting-{record.key}", remove)


def _ask_for_the_person(workspace: Workspace, record: Record) -> None:
    code = record.person.code

    def confirm() -> str:
        confirm_voice(workspace.study, record)
        return f"{record.id} has joined {code}'s visits."

    def separate() -> str:
        set_labels(workspace.study, record, replace(record.labels, person=None, sex=None))
        return f"{record.id} is no longer {code}'s. Give it its person on the Speakers page."

    st.markdown(f"{literal(about_held(code))} Illness or another microphone can cause that, and so can the wrong file.")
    earlier = [visit for visit in accepted_visits(workspace.study, record.person) if heard(workspace, visit).voices]
    for column, visit in zip(st.columns(2), [record, *earlier[:1]], strict=False):
        with column:
            whose = "This recording" if visit is record else code
            title = f"{whose}: {visit.id}" + (f", {visit.labels.date}" if visit.labels.date else "")
            show_clip(workspace, visit, workspace.analysis(visit.id).participant, "held", title)
    target = f"{record.key}-{record.person.key}-{record.revision}"
    with st.container(horizontal=True, vertical_alignment="center"):
        action_button(f"Yes, this is {literal(code)}", f"same-{target}", confirm, type="primary")
        action_button("No, it is someone else", f"other-{target}", separate)
        if len(heard(workspace, record).voices) > 1:
            st.caption("If the wrong voice in it was measured, choose another on its Explanation page.")
