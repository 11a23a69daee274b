"""What is being looked at. It lives in the URL, and follows the user from page to page."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st


def remember(**values: object) -> None:
    """None forgets."""
    for name, value in values.items():
        st.session_state.setdefault("view", {})[name] = None if value is None else str(value)
        if value is None:
            st.query_params.pop(name, None)
        elif st.query_params.get(name) != str(value):
            st.query_params[name] = str(value)


def recalled(name: str) -> str | None:
    return st.query_params.get(name, st.session_state.get("view", {}).get(name))


def recall[Option](name: str, options: Sequence[Option], default: Option) -> Option:
    wanted = recalled(name)
    value = next((option for option in options if str(option) == wanted), default)
    remember(**{name: value})
    return value


def bound[Option](
    widget: Callable[..., Any],
    label: str,
    name: str,
    options: Sequence[Option],
    default: Option,
    *,
    resets: Sequence[str] = (),
    **settings: Any,
) -> Option:
    """A choosing widget whose value is the view's. Changing it forgets the names in `resets`."""
    key = f"view-{name}"
    st.session_state[key] = value = recall(name, options, default)
    widget(
        label,
        options,
        key=key,
        on_change=lambda: remember(**{name: st.session_state[key]}, **dict.fromkeys(resets)),
        **settings,
    )
    return value


def open_explanation(recording: str, **view: object) -> None:
    remember(**{"recording": recording, "utterance": None} | view)
    st.switch_page("pages/explanation.py")
