"""Renders the HTML views in assets/views. Every value is escaped unless a template says otherwise."""

import base64
from functools import cache
from typing import Any

from jinja2 import Environment, FileSystemLoader

from vowelscope.common.locations import ASSETS
from vowelscope.views import palette

VIEWS = ASSETS / "views"
_TEMPLATES = Environment(loader=FileSystemLoader(VIEWS), autoescape=True, trim_blocks=True, lstrip_blocks=True)


def render(view: str, **values: Any) -> str:
    return _TEMPLATES.get_template(f"{view}.html").render(values)


@cache
def stylesheet() -> str:
    colours = "".join(
        f"--{name.lower()}: {getattr(palette, name)};" for name in ("PERSON", "SCORE", "RAISES", "LOWERS", "NEUTRAL")
    )
    return f".view {{{colours}}}\n" + (VIEWS / "views.css").read_text("utf-8")


def place(start: float, end: float | None = None) -> str:
    """CSS for a point or a stretch, given as shares of the width."""
    return f"left: {start:.2%}" + ("" if end is None else f"; width: {end - start:.2%}")


def clock(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"


def data_uri(content: bytes, kind: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
