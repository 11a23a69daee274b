"""Small pieces that several pages show."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import pandas as pd
import streamlit as st

from vowelscope.common.errors import VowelscopeError
from vowelscope.study.export import to_csv

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_LETTERS_THAT_FIT = 24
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
    st.markdown(f"**{literal(sentence.strip())}**")


def show_chart(figure: Figure, name: str, **settings: Any) -> Any:
    """The camera in its corner saves it as SVG."""
    config = {
        "displaylogo": False,
        "modeBarButtonsToRemove": _UNUSED_TOOLS,
        "toImageButtonOptions": {"format": "svg", "filename": name},
    }
    return st.plotly_chart(figure, config=config, key=name, **settings)


def show_table(table: pd.DataFrame, name: str, *, digits: int = 2) -> None:
    formats = {column: st.column_config.NumberColumn(format=f"%.{digits}f") for column in table.select_dtypes("float")}
    for column in table.select_dtypes("str"):  # Streamlit sizes a column by a sample of its cells, and cuts the rest
        if (letters := table[column].str.len().max()) > _LETTERS_THAT_FIT:
            formats[column] = st.column_config.TextColumn(width=min(int(7.5 * letters), 480))
    st.dataframe(
        table, hide_index=True, column_config=formats, placeholder="", height="content" if len(table) <= 20 else 420
    )
    download_table(table, name)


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
