import pandas as pd
import streamlit as st

from vowelscope.dashboard import view_state
from vowelscope.dashboard.page import choose_recording, open_page, require_recordings
from vowelscope.dashboard.player import recording_sound, show_view
from vowelscope.dashboard.vowel_panel import show_vowels
from vowelscope.dashboard.widgets import show_chart, show_table, takeaway
from vowelscope.research.vowel_shifts import SCALES, person_means, shifts
from vowelscope.study import cohort
from vowelscope.views.sentences import about_shifts
from vowelscope.views.vowel_space import group_chart

workspace = open_page("Vowel space", "Where are the vowels, by gender and by group?")
require_recordings(workspace)
speakers = workspace.speakers
if not speakers["vowel_tokens"].any():
    st.info("No recording here has vowel tokens. They need audio with English speech; add some on the Speakers page.")
    st.stop()

controls = st.container(horizontal=True, vertical_alignment="bottom")
with controls:
    views = ["Groups", "One speaker"]
    view = view_state.bound(st.segmented_control, "Show", "show", views, views[len(speakers) < 4], required=True)
    explanation = "Bark follows hearing. Lobanov removes each speaker's own centre and size."
    scale = view_state.bound(
        st.segmented_control, "Scale", "scale", list(SCALES), "Hz", required=True, help=explanation
    )

if view == "One speaker":
    with controls:
        recording = choose_recording(workspace, among=speakers.index[speakers["vowel_tokens"] > 0].tolist())
    show_vowels(workspace.analysis(recording), scale)
    show_view("", "sound", sound=recording_sound(workspace.study, recording))
    st.stop()

groupings = cohort.groupings(speakers) | {"nothing": pd.Series("everyone", speakers.index)}
with controls:
    groups = groupings[
        view_state.bound(st.selectbox, "Group by", "group", list(groupings), next(iter(groupings)), width=200)
    ]
names = cohort.in_order(groups)
means = person_means(workspace.cached(cohort.vowel_means), speakers, groups, scale)
if means.empty:
    st.info("Women and men are shown apart, and no recording's sex is given. Add it on the Speakers page.")
    st.stop()

table = shifts(means, *names[:2]) if len(names) > 1 else None
takeaway(
    f"Mean vowels of {means['person'].nunique():,} speakers."
    if table is None
    else about_shifts(table, names[0], names[1], SCALES[scale])
)
show_chart(group_chart(means, names, scale), "vowel-space")
st.caption(
    "Ellipses hold one SD of the speakers' means, and lines are 95% intervals over speakers. "
    "Arrows lead from the first group to the second."
)
if table is not None:
    with st.expander("The shift of each vowel, with its 95% interval"):
        show_table(table, "vowel-shifts")
