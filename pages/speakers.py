import streamlit as st

from vowelscope.dashboard import view_state
from vowelscope.dashboard.label_tables import label_table_upload
from vowelscope.dashboard.page import choose_recording, open_page, own_workspace
from vowelscope.dashboard.speaker_table import people_table, recording_actions, speaker_table
from vowelscope.dashboard.upload import add_recordings
from vowelscope.dashboard.widgets import download, takeaway
from vowelscope.study.export import export_table, to_csv
from vowelscope.views.visit_sentences import counted

workspace = open_page("Speakers", "Who is in this study, and who needs a look?")
speakers = workspace.speakers

own = own_workspace()
if not own.study.read_only:
    with st.expander("Add or record someone", icon=":material/add:", expanded=own.speakers.empty):
        files, guided = st.tabs(["Add recordings", "Record a visit"], key="adding", on_change="rerun")
        if guided.open:
            from vowelscope.dashboard.guided_recording import guided_recording  # it loads the speech detector

            with guided:
                guided_recording(own)
        else:
            with files:
                add_recordings(own)
if speakers.empty:
    st.stop()

people = speakers["person"].nunique()
minutes = round(speakers["speech_s"].sum() / 60)
takeaway(
    f"{counted(len(speakers), 'recording')} of {people:,} {'person' if people == 1 else 'people'}, "
    f"with {counted(minutes, 'minute')} of their speech."
)
actions = st.container(horizontal=True, vertical_alignment="bottom")
look = {"required": True, "label_visibility": "collapsed"}
rows = view_state.bound(st.segmented_control, "List", "list", ["People", "Recordings"], "People", **look)
ticked = people_table(workspace) if rows == "People" else speaker_table(speakers)
if ticked and ticked != st.session_state.get("ticked"):
    view_state.remember(recording=ticked, utterance=None)
st.session_state["ticked"] = ticked

with actions:
    recording_actions(workspace, choose_recording(workspace))
    st.space("stretch")
    if not workspace.study.read_only and not workspace.visitor:
        with st.popover("Add labels"):
            label_table_upload(workspace)
    download("Table", lambda: to_csv(export_table(workspace.study, "speakers")), "speakers.csv")
