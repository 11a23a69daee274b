"""Under every result: who was left out, the methods paragraph, and the command that repeats it."""

from collections.abc import Mapping
from typing import Any

from vowelscope.dashboard.widgets import folded, literal, show_table
from vowelscope.dashboard.workspace import Workspace
from vowelscope.research.accounts import account_in
from vowelscope.views.wording import about_omissions
from vowelscope.views.write_up import write_up_of


def show_write_up(workspace: Workspace, kind: str, result: Mapping[str, Any], name: str) -> None:
    account = account_in(result)
    if account and account.left_out and (panel := folded(literal(about_omissions(account.left_out)), f"{name}-who")):
        with panel:
            show_table(write_up_of(workspace.study, kind, result).left_out, f"{name}-left-out")
    if panel := folded("Methods, and the command that repeats this", f"{name}-methods"):
        written = write_up_of(workspace.study, kind, result)
        panel.code(written.methods, None, wrap_lines=True)
        if not workspace.visitor:  # a visitor has no command line here, and the path is the server's
            panel.code(written.command, "sh", wrap_lines=True)
