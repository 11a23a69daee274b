"""The command that lists a study's results, and how every command prints one."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from vowelscope.cli.common import json_option, open_study, say, study_option
from vowelscope.common.plain_data import to_json

if TYPE_CHECKING:
    import pandas as pd

    from vowelscope.study.store import Study

_NAMES_SHOWN = 12


@click.command()
@click.argument("number", type=int, required=False)
@study_option
@json_option
def results(number: int | None, folder: Path | None, as_json: bool) -> None:
    """List a study's results, or print one with its methods and the command that repeats it."""
    from vowelscope.research.accounts import stored_result
    from vowelscope.views.readings import title_of
    from vowelscope.views.write_up import write_up_of

    study = open_study(folder)
    if number is None:
        stored = study.experiments()
        listing = [{name: result[name] for name in ("number", "kind", "settings")} for result in stored]
        say(to_json(listing) if as_json else "\n".join(map(title_of, stored)) or "The study has no results yet.")
        return
    result = stored_result(study, number)
    if not as_json:
        print_result(study, result["kind"], result, most_names=None)
        return
    written = write_up_of(study, result["kind"], result)
    notes = {"methods": written.methods, "command": written.command, "out_of_date": written.out_of_date}
    say(to_json(result | notes | {"left_out_recordings": written.left_out.to_dict("records")}))


def print_result(study: Study, kind: str, result: Mapping[str, Any], most_names: int | None = _NAMES_SHOWN) -> None:
    from vowelscope.views.readings import further_readings, read_result
    from vowelscope.views.write_up import write_up_of

    if "number" not in result:
        result = _as_stored(study, kind, result)
    shown_as = "evaluation" if kind == "window sizes" else kind
    readings = [read_result(shown_as, result), *further_readings(shown_as, result)]
    written = write_up_of(study, kind, result)
    parts = [
        "The study has changed since this result, or may have." if written.out_of_date else "",
        *(text for sentence, table in readings for text in (sentence, _as_text(table))),
        _mistakes(study, result) if "predictions" in result else "",
        "\n".join(_left_out(written.left_out, most_names)),
        f"Methods: {written.methods}",
        f"To repeat it: {written.command}",
    ]
    say("\n\n".join(filter(None, parts)))


def _as_stored(study: Study, kind: str, result: Mapping[str, Any]) -> Mapping[str, Any]:
    """With its number and its predictions, if the study has kept it."""
    same = ("settings", "account")
    for stored in study.experiments():
        if stored["kind"] == kind and all(stored.get(name) == result[name] for name in same):
            return stored
    return result


def _mistakes(study: Study, result: Mapping[str, Any]) -> str:
    from vowelscope.study.predictions import predictions_of
    from vowelscope.views.mistakes import best_system, mistake_table

    predictions = predictions_of(study, result["number"])
    if predictions["prediction"].isna().all():
        return ""
    system = best_system(result, predictions)
    table = mistake_table(result, predictions, system)
    return "" if table.empty else f"Most wrong, with {system}:\n{_as_text(table)}"


def _as_text(table: pd.DataFrame) -> str:
    return "" if table.empty else table.to_string(index=False, float_format="{:.2f}".format, na_rep="")


def _left_out(left_out: pd.DataFrame, most_names: int | None) -> list[str]:
    lines = []
    for reason, ids in left_out.groupby("reason", sort=False)["id"]:
        shown = ids.tolist()[:most_names]
        rest = f" and {len(ids) - len(shown)} more" if len(ids) > len(shown) else ""
        lines.append(f"Left out, {reason}: {', '.join(shown)}{rest}.")
    return lines
