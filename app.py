"""Navigation. Each page checks access for itself."""

import streamlit as st

from vowelscope.common.locations import ASSETS
from vowelscope.dashboard import site

if __name__ != "__main__":  # `streamlit run app.py` imports this file to find its server, and so gets the guards too
    app = st.App(__file__, routes=site.routes(), middleware=site.guards(), lifespan=site.lifespan)
else:
    st.set_page_config("Vowelscope", str(ASSETS / "logo.svg"), layout="wide")
    st.logo(str(ASSETS / "logo.svg"), size="large")
    clinic = [
        st.Page("pages/speakers.py", title="Speakers"),
        st.Page("pages/explanation.py", title="Explanation", default=True),
        st.Page("pages/visits.py", title="Visits"),
    ]
    research = [
        st.Page("pages/measures.py", title="Measures"),
        st.Page("pages/vowel_space.py", title="Vowel space"),
        st.Page("pages/correlations.py", title="Correlations"),
        st.Page("pages/window_sizes.py", title="Window sizes"),
        st.Page("pages/experiments.py", title="Experiments"),
        st.Page("pages/model.py", title="Model"),
    ]
    st.navigation({"": clinic, "Research": research}, position="top").run()
