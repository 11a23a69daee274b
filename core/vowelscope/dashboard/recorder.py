"""A recorder that leaves the microphone's sound as it is, with a level meter and a count of the speech so far."""

import base64
from collections.abc import Mapping
from functools import cache

import numpy as np
import soxr
import streamlit as st

from vowelscope.audio.samples import RATE
from vowelscope.common.errors import VowelscopeError
from vowelscope.views.markup import VIEWS

_RATES_HZ = range(8_000, 192_001)


def recorder(key: str, *, enough_s: float | None, longest_s: float) -> np.ndarray | None:
    """The samples of a take, in the one run that follows it. Raises VowelscopeError if they did not arrive whole."""
    component = st.components.v2.component("recorder", html=_part("recorder.html"), js=_part("recorder.js"))
    result = component(data={"enough_s": enough_s, "longest_s": longest_s}, key=key, on_take_change=lambda: None)
    return samples_of(result.take, longest_s) if result.take else None


def samples_of(take: Mapping[str, str], longest_s: float) -> np.ndarray:
    """The browser supplies the take, so nothing about it is taken for granted."""
    damaged = VowelscopeError("The recording did not arrive whole; try again.")
    try:
        rate = int(take["rate"])
        pcm = np.frombuffer(base64.b64decode(take["pcm"]), "<i2")
    except (KeyError, TypeError, ValueError) as error:
        raise damaged from error
    if rate not in _RATES_HZ:
        raise damaged
    return soxr.resample(pcm[: round(longest_s * rate)].astype(np.float32) / 2**15, rate, RATE)


@cache
def _part(name: str) -> str:
    return (VIEWS / name).read_text("utf-8")
