"""Small pieces that several pages show."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from vowelscope.common.errors import VowelscopeError
from vowelscope.study.export import to_csv
from vowelscope.views.glossary import explain
from vowelscope.views.tables import table_view

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_MOST_PLAIN_ROWS = 40  # a longer table scrolls, and can be sorted and searched
_UNUSED_TOOLS = ["select2d", "lasso2d", "zoomIn2d", "zoomOut2d", "autoScale2d", "sendChartToCloud"]


def literal(text: object) -> str:
    """Markdown that shows the text as it is. A word joiner keeps addresses and :emoji: from being recognised."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", re.sub(r"([:@]|(?<=www)\.)(?=\S)", "\\1\u2060", str(text)))


@contextmanager
def user_errors(*, stop: bool = False) -> Iterator[None]:
    try:
        yield
    except VowelscopeError as error:
        st.error(literal(error))
        if stop:
            st.stop()


def takeaway(sentence: str) -> None:
    """Its technical terms are explained beside it."""
    st.markdown(f"**{literal(sentence.strip())}**", help=explain(sentence))


def folded(label: str, key: str) -> DeltaGenerator | None:
    """An expander, or None while it is closed, so that what it holds costs nothing until it is asked for."""
    panel = st.expander(label, key=key, on_change="rerun")
    return panel if panel.open else None


def show_chart(figure: Figure, name: str, **settings: Any) -> Any:
    """The camera in its corner saves it as SVG."""
    config = {
        "displaylogo": False,
        "modeBarButtonsToRemove": _UNUSED_TOOLS,
        "toImageButtonOptions": {"format": "svg", "filename": name},
    }
    return st.plotly_chart(figure, config=config, key=name, **settings)


def show_table(table: pd.DataFrame, name: str, *, digits: int = 2) -> None:
    if len(table) <= _MOST_PLAIN_ROWS:
        st.html(table_view(table, digits))
    else:
        number = st.column_config.NumberColumn(format=f"%.{digits}f")
        formats = dict.fromkeys(table.select_dtypes("float"), number)
        st.dataframe(table, hide_index=True, column_config=formats, placeholder="", height=420)
    with st.container(horizontal=True, gap="medium"):
        download_table(table, name)
        if terms := explain(*map(str, table.columns), *map(str, table.iloc[:_MOST_PLAIN_ROWS, :1].to_numpy().flat)):
            st.popover("What the terms mean", type="tertiary", key=f"terms-{name}").markdown(terms)


def download_table(table: pd.DataFrame, name: str) -> None:
    download("Download the table", lambda: to_csv(table), f"{name}.csv", type="tertiary")


def download(label: str, content: Any, file_name: str, **settings: Any) -> None:
    """`content` is a function, which runs only on a click."""
    st.download_button(
        label,
        content,
        file_name,
        key=f"download-{file_name}",
        on_click="ignore",
        icon=":material/download:",
        **settings,
    )
