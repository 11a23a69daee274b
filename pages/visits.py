import streamlit as st

from vowelscope.clinic.visits import changes, visits_of
from vowelscope.dashboard import view_state
from vowelscope.dashboard.label_form import edit_labels
from vowelscope.dashboard.page import open_page, require_recordings
from vowelscope.dashboard.widgets import download_table, literal, show_chart
from vowelscope.views.sentences import about_visit
from vowelscope.views.visits import visits_chart

workspace = open_page("Visits", "What changed since last time?")
require_recordings(workspace)

speakers = workspace.speakers
counts = speakers["person"].value_counts(sort=False).sort_values(ascending=False, kind="stable").to_dict()
looked_at = speakers["person"].get(view_state.recalled("recording"))
person = view_state.bound(
    st.selectbox, "Person", "person", list(counts), looked_at if counts.get(looked_at, 0) > 1 else next(iter(counts)),
    format_func=lambda name: f"{name} ({counts[name]} visit{'s' * (counts[name] > 1)})", width=320,
)  # fmt: skip
visits = visits_of(speakers, person)
table = changes(visits)

for number, visit in enumerate(visits.fillna({"date": "no date"}).itertuples(), 1):
    when, what, actions = st.container(border=True).columns([2, 9, 3], vertical_alignment="center")
    when.markdown(f"**Visit {number}**  \n{visit.date}")
    what.markdown(literal(about_visit(table, visit.id) or f"{visit.id} is the starting point."))
    with actions.container(horizontal=True, horizontal_alignment="right"):
        if not workspace.study.read_only:
            with st.popover("Edit", key=f"edit-{number}"):
                edit_labels(workspace, visit.id)
        if st.button("Listen", key=f"listen-{number}", icon=":material/hearing:"):
            view_state.open_explanation(visit.id)

if len(visits) == 1 or table.empty:
    st.info("A change takes two recordings with audio. Give another recording the same person, and it appears here.")
    st.stop()
if visits["date"].isna().any():
    st.warning("Visits without a date come last, in the order of their names. Edit them to give the true order.")

show_chart(visits_chart(visits, table), "visits")
st.caption(
    "Lines are 95% intervals. A triangle marks a change that is larger than the variation within both recordings. "
    "A change of jitter that only follows from a changed melody is not marked. "
    "Mood is one of many causes: a cold, the time of day or another microphone also change a voice."
)
download_table(table, "visits")
