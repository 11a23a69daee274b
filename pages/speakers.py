import streamlit as st

from vowelscope.dashboard import view_state
from vowelscope.dashboard.adding import add_or_record
from vowelscope.dashboard.label_tables import label_table_upload
from vowelscope.dashboard.page import choose_recording, open_page, own_workspace
from vowelscope.dashboard.speaker_table import people_list, recording_actions, speaker_table
from vowelscope.dashboard.widgets import download, takeaway
from vowelscope.study.export import export_table, to_csv
from vowelscope.views.wording import counted, people

workspace = open_page("Speakers", "Who is in this study, and who needs a look?")
speakers = workspace.speakers

own = own_workspace()
if not own.study.read_only:
    add_or_record(own, expanded=speakers.empty)
if speakers.empty:
    st.stop()

minutes = round(speakers["speech_s"].sum() / 60)
takeaway(
    f"{counted(len(speakers), 'recording')} of {people(speakers['person'].nunique())}, "
    f"with {counted(minutes, 'minute')} of their speech."
)
with st.container(horizontal=True, vertical_alignment="bottom"):
    look = {"required": True, "label_visibility": "collapsed", "size": "large"}
    rows = view_state.bound(st.segmented_control, "List", "list", ["People", "Recordings"], "People", **look)
    st.space("stretch")
    if not workspace.study.read_only and not workspace.visitor:
        with st.popover("Add labels", key="add-labels"):
            label_table_upload(workspace)
    download("Table", lambda: to_csv(export_table(workspace.study, "speakers")), "speakers.csv")

if rows == "People":
    people_list(workspace)
    st.stop()

actions = st.container(horizontal=True, vertical_alignment="bottom")
ticked = speaker_table(speakers)
if ticked and ticked != st.session_state.get("ticked"):
    view_state.remember(recording=ticked, utterance=None)
st.session_state["ticked"] = ticked
with actions:
    recording_actions(workspace, choose_recording(workspace))
