"""Choosing a person's baseline, and noting the events of their treatment."""

import datetime
from functools import partial

import streamlit as st

from vowelscope.clinic.history import LONGEST_EVENT, add_event, remove_event, set_baseline
from vowelscope.clinic.series import Series
from vowelscope.clinic.yardstick import OWN_FROM_VISITS
from vowelscope.dashboard.actions import action_button
from vowelscope.dashboard.widgets import literal
from vowelscope.dashboard.workspace import Workspace
from vowelscope.study.store import Person
from vowelscope.study.store.histories import Event
from vowelscope.views.visit_sentences import day


def baseline_form(workspace: Workspace, person: Person, series: Series) -> None:
    records = [workspace.record(visit.id) for visit in series.visits]
    seen = sorted(record.key for record in records if record.key in series.chosen)
    boxes = [f"baseline-{record.key}-{seen}" for record in records]  # they start afresh when the choice changes

    def save() -> str:
        ticked = [record for record, box in zip(records, boxes, strict=True) if st.session_state[box]]
        set_baseline(workspace.study, person, ticked, seen=seen)
        return f"Saved the baseline of {person.code}."

    with st.form(f"baseline-{person.key}", border=False):
        st.caption(
            f"Later visits are judged against the mean of these. From {OWN_FROM_VISITS} on, how much they scatter "
            "counts too. With none, it is the first visit."
        )
        for visit, box in zip(series.visits, boxes, strict=True):
            st.checkbox(f"Visit {series.number(visit)}, {day(visit.date)}", visit in series.baseline, key=box)
        action_button("Save the baseline", f"save-baseline-{person.key}", save, in_form=True)


def events_form(workspace: Workspace, person: Person, series: Series) -> None:
    date_key = f"event-date-{person.key}"
    text_key = f"event-text-{person.key}"

    def add() -> str:
        add_event(workspace.study, person, str(st.session_state[date_key]), st.session_state[text_key])
        return "Added the event."

    def remove(event: Event) -> str:
        remove_event(workspace.study, person, *event)
        return f"Removed the event of {day(event.date)}: {event.text}"

    for event in series.events:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(literal(f"{day(event.date)}: {event.text}"), width="stretch")
            action_button("Remove", f"remove-event-{person.key}-{event}", partial(remove, event), type="tertiary")
    with st.form(f"event-{person.key}", border=False):
        earliest = datetime.date(1950, 1, 1)
        st.date_input("When", min_value=earliest, key=date_key, format="YYYY-MM-DD")
        st.text_input("What happened", key=text_key, max_chars=LONGEST_EVENT, placeholder="Such as a change of dose")
        action_button("Add the event", f"add-event-{person.key}", add, in_form=True)
