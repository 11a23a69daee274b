import streamlit as st

from vowelscope.dashboard import view_state
from vowelscope.dashboard.label_tables import label_table_upload
from vowelscope.dashboard.page import choose_recording, open_page, own_workspace
from vowelscope.dashboard.speaker_table import recording_actions, speaker_table
from vowelscope.dashboard.upload import add_recordings
from vowelscope.dashboard.widgets import download, takeaway
from vowelscope.study.export import export_table, to_csv

workspace = open_page("Speakers", "Who is in this study?")
speakers = workspace.speakers

if not own_workspace().study.read_only:
    with st.expander("Add or record someone", icon=":material/add:", expanded=own_workspace().speakers.empty):
        add_recordings(own_workspace())
if speakers.empty:
    st.stop()

recordings, people, minutes = len(speakers), speakers["person"].nunique(), speakers["speech_s"].sum() / 60
takeaway(
    f"{recordings:,} recording{'s' * (recordings != 1)} of {people:,} {'person' if people == 1 else 'people'}, "
    f"with {minutes:,.0f} minutes of their speech."
)
actions = st.container(horizontal=True, vertical_alignment="bottom")
if (ticked := speaker_table(speakers)) and ticked != st.session_state.get("ticked"):
    view_state.remember(recording=ticked, utterance=None)
st.session_state["ticked"] = ticked

with actions:
    recording_actions(workspace, choose_recording(workspace))
    st.space("stretch")
    if not workspace.study.read_only and not workspace.visitor:
        with st.popover("Add labels"):
            label_table_upload(workspace)
    download("Table", lambda: to_csv(export_table(workspace.study, "speakers")), "speakers.csv")
