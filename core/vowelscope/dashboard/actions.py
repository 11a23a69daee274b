"""Buttons that change a study. Each acts on what the page showed when it was pressed, and says how that went."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from vowelscope.common.errors import VowelscopeError
from vowelscope.dashboard.widgets import literal

_OUTCOME, _HANDLED = "action-outcome", "action-handled"


def action_button(
    label: str, key: str, act: Callable[[], str | None], *, in_form: bool = False, **settings: Any
) -> None:
    """`key` must name the target, so that a late press cannot reach another. `act` may give a confirmation.

    As a callback, `act` is the one from when the button was drawn, and runs even if its target has left the page since.
    """

    def run() -> None:
        try:
            st.session_state[_OUTCOME] = (act(), False)
        except VowelscopeError as error:
            st.session_state[_OUTCOME] = (str(error), True)
        st.session_state[_HANDLED] = key
        st.rerun()

    button = st.form_submit_button if in_form else st.button
    pressed = button(label, key=key, on_click=run, **settings)
    if st.session_state.get(_HANDLED) == key:
        del st.session_state[_HANDLED]
    elif pressed:  # a server that has restarted knows no callbacks
        run()


def show_outcome() -> None:
    """As a toast, which is seen wherever the page is scrolled to."""
    message, failed = st.session_state.pop(_OUTCOME, (None, False))
    if failed:
        st.toast(literal(message), icon=":material/error:", duration="infinite")
    elif message:
        st.toast(literal(message), icon=":material/check_circle:")
