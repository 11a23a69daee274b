"""The models' correlations side by side, and the windows behind one."""

import math
from collections.abc import Mapping

import pandas as pd
import streamlit as st

from vowelscope.common.typed_data import as_plain
from vowelscope.dashboard import view_state
from vowelscope.dashboard.model_choice import choose_model
from vowelscope.dashboard.widgets import folded, show_chart, show_table, takeaway
from vowelscope.dashboard.workspace import Workspace
from vowelscope.dashboard.write_up_panel import show_write_up
from vowelscope.measures.windows import WINDOW_MEASURES
from vowelscope.networks.catalogue import BUNDLED, CONTROL, PAPER, bundled_card
from vowelscope.research.accounts import Account
from vowelscope.research.correlations import correlated, correlations
from vowelscope.study import cohort
from vowelscope.study.scores import model_names
from vowelscope.study.store import Study
from vowelscope.views.correlations import (
    about_correlations,
    about_pitch,
    correlation_chart,
    correlation_legend,
    window_scatter,
)
from vowelscope.views.models import model_title


def study_tables(study: Study) -> dict[str, pd.DataFrame]:
    """The paper's figures stand only beside a model of depression."""
    tables = {}
    for name in model_names(study):
        table = correlations(study, model=name)
        tables[name] = table if study.models.card(name).target == "depression" else table.assign(paper=math.nan)
    return tables


def show_side_by_side(tables: Mapping[str, pd.DataFrame], n: int, key: str) -> bool:
    """`tables` are by the model's name. Whether there was anything to show."""
    shown = {name: table for name, table in tables.items() if (table["n"] == n).any()}
    if not shown:
        st.info(f"This needs recordings with audio and {n} utterances or more. Add some, or see the readers above.")
        return False
    if PAPER in shown and (sentence := about_pitch(tables[PAPER], tables[CONTROL], n)):
        takeaway(sentence)
    st.html(correlation_legend())
    with st.grid(len(shown), min_column_width=320):
        for name, table in shown.items():
            show_chart(correlation_chart(table, model_title(name), n), f"{key}-of-{name}")
    st.caption(
        "Pooled over everyone, a correlation may only reflect the difference between women and men; within one "
        "sex or one speaker it cannot. Lines are 95% intervals, from four speakers up. Filled marks stand out from "
        "chance, allowing for the number of tests (Holm's correction)."
    )
    if panel := folded("As a table, beside the paper's Table 6", f"{key}-table"):
        with panel:
            show_table(pd.concat(shown, names=["model"]).reset_index("model"), key, digits=3)
    return True


def show_readers(n: int) -> None:
    readers = {name: found for name in BUNDLED if (found := bundled_card(name).evaluation.readers)}
    show_side_by_side({name: pd.DataFrame(found.correlations) for name, found in readers.items()}, n, "readers")
    if PAPER in readers:
        st.caption(
            f"{readers[PAPER].people} readers, {readers[PAPER].hours:.1f} hours (LibriSpeech, CC BY 4.0). "
            "They read aloud, each on their own microphone; the paper's figures are from interviews."
        )


def show_windows(workspace: Workspace, tables: Mapping[str, pd.DataFrame], n: int) -> None:
    st.header("One measure, window by window", anchor=False)
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    with controls:
        model = choose_model(workspace)
    table = tables[model]
    names = table["measure"][table["n"] == n].unique().tolist()
    if not names:
        st.info(f"This model has no windows of {n} utterances here. Choose another size or model.")
        return
    with controls:
        default = "f0_mean_hz" if "f0_mean_hz" in names else names[0]
        look = {"format_func": WINDOW_MEASURES.get, "width": 240}
        measure = view_state.bound(st.selectbox, "Measure", "measure", names, default, **look)
    takeaway(about_correlations(table, n))
    figure = window_scatter(workspace.cached(cohort.window_sample, model), workspace.speakers["sex"], n, measure)
    for point in show_chart(figure, "windows", on_select="rerun", selection_mode="points").selection.points:
        recording, utterance = point["customdata"]
        view_state.open_explanation(recording, utterance=utterance)
    st.caption("Click a window to hear it. The dots are a sample; the correlations use every window.")
    account = as_plain(Account.of(workspace.cached(correlated, model)))
    show_write_up(workspace, "correlations", {"settings": {"model": model}, "account": account}, "correlations")
