"""Navigation. Each page checks access for itself."""

import streamlit as st

from vowelscope.common.locations import ASSETS

st.set_page_config("Vowelscope", str(ASSETS / "logo.svg"), layout="wide")
st.logo(str(ASSETS / "logo.svg"), size="large")
pages = [
    st.Page("pages/speakers.py", title="Speakers"),
    st.Page("pages/explanation.py", title="Explanation", default=True),
    st.Page("pages/visits.py", title="Visits"),
    st.Page("pages/vowel_space.py", title="Vowel space"),
    st.Page("pages/correlations.py", title="Correlations"),
    st.Page("pages/window_sizes.py", title="Window sizes"),
    st.Page("pages/experiments.py", title="Experiments"),
    st.Page("pages/model.py", title="Model"),
]
st.navigation(pages, position="top").run()
