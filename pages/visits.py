import streamlit as st

from vowelscope.clinic.changes import IN_ORDER
from vowelscope.clinic.people import standing_of
from vowelscope.clinic.series import series_in
from vowelscope.clinic.visits import changes_table
from vowelscope.dashboard.history_forms import baseline_form, events_form
from vowelscope.dashboard.page import open_page, require_recordings
from vowelscope.dashboard.speaker_table import choose_person
from vowelscope.dashboard.then_and_now import show_then_and_now
from vowelscope.dashboard.visit_list import chart_note_menu, show_courses, show_visits
from vowelscope.dashboard.widgets import download, folded, literal, show_chart, takeaway
from vowelscope.measures.definitions import MEASURES
from vowelscope.study.export import to_csv
from vowelscope.views import visit_sentences as say
from vowelscope.views.visits import questionnaire_chart

workspace = open_page("Visits", "How have they changed since we began?")
require_recordings(workspace)

with st.container(horizontal=True, vertical_alignment="bottom"):
    series = series_in(workspace.study, workspace.speakers, choose_person(workspace))
    st.space("stretch")
    if series.visits and not workspace.study.read_only:
        person = workspace.record(series.visits[0].id).person
        menu = st.popover("Baseline", icon=":material/flag:", key=f"baseline-menu-{person.key}", on_change="rerun")
        if menu.open:
            with menu:
                baseline_form(workspace, person, series)
        with st.popover("Events", icon=":material/event:", key=f"events-menu-{person.key}"):
            events_form(workspace, person, series)
    if series.visits:
        chart_note_menu(workspace, series)

if series.held:
    st.warning(literal(say.about_held(series)))
if len(series.visits) < 2:
    st.info("A change takes two visits. Record the next one on the Speakers page, or give a recording this person.")
    show_visits(workspace, series)
    st.stop()
if not series.is_dated:
    st.warning("Visits without a date come last, in the order of their names. Edit them below to give the true order.")

standing = standing_of(series)
takeaway(say.about_course(standing))
for sentence in filter(None, [*say.about_not_compared(standing.verdicts), say.about_questionnaires(series)]):
    st.caption(literal(sentence))
if any(visit.phq is not None for visit in series.visits):
    show_chart(questionnaire_chart(series), "phq")
elif series.events:
    st.caption(literal(" · ".join(f"{say.day(event.date)}: {event.text}" for event in series.events)))
if series.follow_ups:
    show_then_and_now(workspace, series.baseline[0], series.follow_ups[-1])

measured = [name for name in IN_ORDER if any(visit.has(name) for visit in series.visits)]
leading = [name for name in measured if MEASURES[name].in_depression]
others = [name for name in measured if name not in leading]
if leading:
    st.subheader("Measures that go with depression", anchor=False)
    show_courses(workspace, series, leading, "courses")
    st.caption(
        "▲▼ mark a change from the baseline, beyond the grey band; ○ is not compared. "
        f"The line is the trend, solid where marked, and whiskers are 95% intervals. {say.CAVEAT}"
    )
if others and (panel := folded("Other measures", "other-measures")):
    with panel:
        show_courses(workspace, series, others, "other-courses")

show_visits(workspace, series)
download("Download the table", lambda: to_csv(changes_table(series)), "visits.csv", type="tertiary")
