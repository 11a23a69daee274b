"""The models' correlations, side by side."""

import math
from collections.abc import Mapping

import pandas as pd
import streamlit as st

from vowelscope.dashboard.widgets import show_chart, show_table, takeaway
from vowelscope.networks.catalogue import CONTROL, PAPER
from vowelscope.research.correlations import correlations
from vowelscope.study.scores import model_names
from vowelscope.study.store import Study
from vowelscope.views.correlations import about_pitch, correlation_chart
from vowelscope.views.models import model_title


def study_tables(study: Study) -> dict[str, pd.DataFrame]:
    """The paper's figures stand only beside a model of depression."""
    tables = {}
    for name in model_names(study):
        table = correlations(study, model=name)
        tables[name] = table if study.models.card(name).target == "depression" else table.assign(paper=math.nan)
    return tables


def show_side_by_side(tables: Mapping[str, pd.DataFrame], n: int, key: str) -> None:
    """`tables` are by the model's name."""
    shown = {name: table for name, table in tables.items() if (table["n"] == n).any()}
    if not shown:
        st.info(f"This needs recordings with audio and {n} utterances or more. Add some, or switch to the demo.")
        return
    if PAPER in shown and (sentence := about_pitch(tables[PAPER], tables[CONTROL], n)):
        takeaway(sentence)
    show_chart(correlation_chart({f"{model_title(name)}, n = {n}": table for name, table in shown.items()}, n), key)
    st.caption(
        "A pooled correlation can be nothing but a difference between women and men; within one sex or one speaker "
        "it cannot. Lines are 95% intervals over speakers, of whom they need four. "
        "Filled marks hold after Holm's correction."
    )
    with st.expander("As a table, beside the paper's Table 6"):
        show_table(pd.concat(shown, names=["model"]).reset_index("model"), key, digits=3)
