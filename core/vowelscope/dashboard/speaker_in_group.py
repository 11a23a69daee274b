"""One recording's vowels, over those of the other people of its sex and group."""

import pandas as pd
import streamlit as st

from vowelscope.dashboard.widgets import show_chart, takeaway
from vowelscope.dashboard.workspace import Workspace
from vowelscope.research.vowel_shifts import person_means, recording_means
from vowelscope.research.vowel_space import shape_of_space
from vowelscope.study import cohort
from vowelscope.views import palette
from vowelscope.views.vowel_groups import about_speaker_in_group
from vowelscope.views.vowel_space import speaker_in_group_chart


def show_speaker_in_group(workspace: Workspace, speakers: pd.DataFrame, recording: str, scale: str) -> None:
    """`speakers` has each recording's `group`."""
    chosen = speakers.loc[recording]
    alike = (speakers["sex"] == chosen["sex"]) & (speakers["group"] == chosen["group"])
    others = speakers[alike & (speakers["person"] != chosen["person"])]
    in_hertz = workspace.cached(cohort.vowel_means)
    means = recording_means(in_hertz, scale)
    own = means[means["id"] == recording].set_index("vowel")
    theirs = person_means(means, others, others["group"])
    if own.empty or theirs.empty:
        st.info("Nobody else of this sex and group has vowels on this scale. Choose another recording or group.")
        return
    group = f"{palette.SEX_NAMES[chosen['sex']].lower()} ({chosen['group']})"
    takeaway(about_speaker_in_group(recording, shape_of_space(in_hertz)["area"], others["person"], group))
    show_chart(speaker_in_group_chart(own, recording, theirs, f"Other {group}", scale), "speaker-in-group")
    st.caption("Ellipses hold one SD of the others' means, from three people up. Arrows lead to this recording.")
