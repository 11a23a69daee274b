import pandas as pd
import streamlit as st

from vowelscope.common.typed_data import as_plain
from vowelscope.dashboard import view_state
from vowelscope.dashboard.page import choose_recording, open_page, require_recordings
from vowelscope.dashboard.player import recording_sound, show_view
from vowelscope.dashboard.speaker_in_group import show_speaker_in_group
from vowelscope.dashboard.target_choice import choose_target, targets_of
from vowelscope.dashboard.vowel_panel import show_vowels
from vowelscope.dashboard.widgets import folded, literal, show_chart, show_table, takeaway, user_errors
from vowelscope.dashboard.write_up_panel import show_write_up
from vowelscope.research.sample import Sample
from vowelscope.research.vowel_shifts import SCALES, person_means, recording_means, shifts
from vowelscope.research.vowel_space import Grouping, charted, find_vowel_differences
from vowelscope.study import cohort
from vowelscope.views.vowel_groups import about_untested_shapes, about_vowel_spaces, vowel_space_table
from vowelscope.views.vowel_space import group_charts
from vowelscope.views.wording import about_omissions, joined, people

workspace = open_page("Vowel space", "Where are the vowels, by sex and by group?")
require_recordings(workspace)
speakers = workspace.speakers
if not speakers["vowel_tokens"].any():
    st.info("No recording here has vowel tokens. They need audio with English speech; add some on the Speakers page.")
    st.stop()

controls = st.container(horizontal=True, vertical_alignment="bottom")
with controls:
    look = {"required": True, "size": "large", "wrap": True}
    views = ["Groups", "Speaker in group", "One speaker"]
    default = "One speaker" if len(speakers) < 4 else "Groups"
    view = view_state.bound(st.segmented_control, "Show", "show", views, default, **look)
    about = "Bark spaces frequencies as the ear does. Lobanov removes each speaker's own centre and size."
    scale = view_state.bound(st.segmented_control, "Scale", "scale", list(SCALES), "Hz", help=about, **look)

if view == "One speaker":
    with controls:
        recording = choose_recording(workspace, among=speakers.index[speakers["vowel_tokens"] > 0].tolist())
    show_vowels(workspace.analysis(recording), scale)
    show_view("", "sound", sound=recording_sound(workspace.study, recording))
    st.stop()

sample = charted(workspace.cached(Sample.of))
if sample.rows.empty:
    st.info("Women and men are shown apart, and no recording with vowels has a sex. Add it on the Speakers page.")
    st.stop()
targets = {name: groups for name, groups in workspace.cached(targets_of).items() if groups and name != "sex"}
with controls:
    target, pair = choose_target("Group by", targets | {"nothing": []}, "group")

if target in targets:
    with user_errors(stop=True):
        result, sample = workspace.cached(find_vowel_differences, Grouping(target, pair))
    names = result.target.classes
    groups = sample.rows["label"].map(dict(enumerate(names)))
    headline = about_vowel_spaces(result)
else:
    names = ["everyone"]
    groups = pd.Series("everyone", sample.rows.index)
    headline = f"Mean vowels of {people(sample.people)}."

if view == "Speaker in group":
    with controls:
        recording = choose_recording(workspace, among=sample.rows.index.tolist())
    show_speaker_in_group(workspace, sample.rows.assign(group=groups), recording, scale)
    st.stop()

takeaway(headline)
means = person_means(recording_means(workspace.cached(cohort.vowel_means), scale), sample.rows, groups)
if means.empty:
    st.info("Lobanov's scale needs two vowels or more of each speaker. Choose another scale.")
    st.stop()
figures = group_charts(means, names, scale)
with st.grid(len(figures), min_column_width=420):
    for sex, figure in figures.items():
        show_chart(figure, f"vowel-space-{sex}")
legend = (
    "F1 and F2 are the resonances that tell vowels apart; a vowel lies where the tongue does. "
    "From three speakers up, an ellipse holds one standard deviation of theirs, and lines are 95% intervals."
)
if target not in targets:
    st.caption(joined(legend, about_omissions(sample.left_out)))
    st.stop()

st.caption(literal(joined(legend, f"Arrows lead to {names[1]}.", *about_untested_shapes(result))))
if any(result.rows.values()) and (panel := folded("As tables", "vowel-tables")):
    with panel:
        st.caption(literal(f"The tests: {result.target.step}."))
        show_table(vowel_space_table(result), "vowel-space-tests")
        st.caption(f"The shift of each vowel in {SCALES[scale]}, with no correction for their number.")
        show_table(shifts(means, *names), "vowel-shifts")
show_write_up(workspace, "vowel space", as_plain(result), "vowel-space")
