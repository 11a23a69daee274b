import streamlit as st

from vowelscope.common.typed_data import as_plain
from vowelscope.dashboard import view_state
from vowelscope.dashboard.listening import show_excerpt
from vowelscope.dashboard.page import open_page, require_recordings
from vowelscope.dashboard.target_choice import choose_target, targets_of
from vowelscope.dashboard.widgets import folded, literal, show_chart, show_table, takeaway, user_errors
from vowelscope.dashboard.write_up_panel import show_write_up
from vowelscope.measures.definitions import MEASURES
from vowelscope.research.accounts import who_was_left_out
from vowelscope.research.associations import Question, find_associations
from vowelscope.research.columns import column_names
from vowelscope.views import associations as views
from vowelscope.views.wording import about_omissions, joined

workspace = open_page("Measures", "Which measures go with my labels?")
require_recordings(workspace)
targets = workspace.cached(targets_of)
if not targets:
    st.info("This needs labels: two groups, or a score such as PHQ. Add them on the Speakers page.")
    st.stop()

with st.container(horizontal=True, vertical_alignment="bottom"):
    target, groups = choose_target("Label", targets)
    others = [name for name in column_names(workspace.speakers) if name not in (target, "sex")]
    adjust = st.multiselect("Adjust for sex and", others, placeholder="nothing else", width=280)
with user_errors(stop=True):
    result, sample = workspace.cached(find_associations, Question(target, tuple(adjust), groups))

takeaway(views.about_associations(result))
values = sample.measures()
measured = [name for name in MEASURES if values[name].notna().any()]
if not measured:
    st.stop()
strongest = min(result.rows, key=lambda row: row.p).measure if result.rows else measured[0]
measure = view_state.recall("voice_measure", measured, strongest)


def choose_clicked_row() -> None:
    for point in st.session_state["forest"].selection.points:
        view_state.remember(voice_measure=point["customdata"][0])


if result.rows:
    show_chart(views.forest_chart(result, measure), "forest", on_select=choose_clicked_row, selection_mode="points")
    legend = (
        "Click a row to see it below. Lines are 95% intervals. Filled marks stand out from chance, "
        "allowing for the number of measures (a false-discovery rate of 5%)."
    )
    st.caption(literal(joined(legend, *views.about_untested(result.untested, result.rows))))

view_state.bound(st.selectbox, "Measure", "voice_measure", measured, measure, format_func=views.label_of, width=280)
takeaway(views.about_measure(result, measure))
figure = views.distribution_chart(sample.rows, values[measure], result.target)
clicked = show_chart(figure, "distributions", on_select="rerun", selection_mode="points").selection.points
st.caption(f"{MEASURES[measure].meaning} Each point is a recording: click it to hear it.")
for point in clicked[:1]:
    show_excerpt(workspace, point["customdata"][0])

if measure in result.missing:
    lacking = literal(f"{views.label_of(measure)}. {about_omissions(result.missing[measure])}")
    if panel := folded(lacking, "lacking"):
        with panel:
            show_table(who_was_left_out(workspace.study, result.missing[measure]), "without-the-measure")
if result.rows:
    if panel := folded("As a table", "association-table"):
        with panel:
            show_table(views.association_table(result), "associations")
    show_write_up(workspace, "associations", as_plain(result), "associations")
