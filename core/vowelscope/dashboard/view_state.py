"""What is being looked at. It lives in the URL, and follows the user from page to page."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from vowelscope.dashboard.widgets import literal

# What no longer applies once a name changes. A key says which recording or person a name meant at the time.
_DEPENDENTS = {
    "study": ("recording", "recording_key", "utterance", "person", "person_key"),
    "recording": ("recording_key", "utterance"),
    "person": ("person_key",),
}


def remember(**values: object) -> None:
    """None forgets."""
    changed = [name for name, value in values.items() if recalled(name) not in (None, str(value))]
    outdated = [dependent for name in changed for dependent in _DEPENDENTS.get(name, ())]
    for name, value in (dict.fromkeys(outdated) | values).items():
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
    widget: Callable[..., Any], label: str, name: str, options: Sequence[Option], default: Option, **settings: Any
) -> Option:
    """A choosing widget whose value is the view's."""
    key = f"view-{name}"
    value = recall(name, options, default)
    st.session_state[key] = value
    widget(label, options, key=key, on_change=lambda: remember(**{name: st.session_state[key]}), **settings)
    return value


def bound_to_someone(label: str, name: str, keys: Mapping[str, str], default: str, **settings: Any) -> str:
    """A box that chooses a recording or a person; `keys` has the key of each name.

    Where the one asked for is not there, nobody is shown in their place: the page says so, and stops.
    """
    wanted = recalled(name) or default
    is_there = wanted in keys and recalled(f"{name}_key") in (None, keys[wanted])
    if is_there:
        remember(**{name: wanted, f"{name}_key": keys[wanted]})

    def choose() -> None:
        if st.session_state[box] is not None:
            remember(**{name: st.session_state[box], f"{name}_key": keys[st.session_state[box]]})

    box = f"view-{name}"
    st.session_state[box] = wanted if is_there else None
    st.selectbox(label, list(keys), index=0 if is_there else None, key=box, on_change=choose, **settings)
    if not is_there:
        st.warning(literal(f"{wanted} has been removed, or has nothing to show here. Choose a {name}."))
        st.stop()
    return wanted


def open_explanation(recording: str, **view: object) -> None:
    remember(**{"recording": recording, "recording_key": None, "utterance": None} | view)
    st.switch_page("pages/explanation.py")
