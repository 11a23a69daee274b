"""Tables as CSV, and an alignment as a TextGrid."""

from collections.abc import Iterator, Sequence

import pandas as pd
from praatio.utilities.textgrid_io import getTextgridAsStr

from vowelscope.analysis.result import Analysis
from vowelscope.common.errors import VowelscopeError
from vowelscope.study import cohort
from vowelscope.study.store import Study

TABLES = ("speakers", "utterances", "windows", "vowels", "words", "segments")
_FORMULA_START = r"^(?=\s*[=+\-@\t\r])"


def export_table(study: Study, name: str, ids: Sequence[str] = ()) -> pd.DataFrame:
    """Of the given recordings, or of all."""
    return pd.concat(list(table_pieces(study, name, ids)), ignore_index=True)


def table_pieces(study: Study, name: str, ids: Sequence[str] = ()) -> Iterator[pd.DataFrame]:
    """With the same columns in each, so that a large study can be written piece by piece."""
    if name not in TABLES:
        raise VowelscopeError(f"There is no table named {name}; choose from: {', '.join(TABLES)}.")
    speakers = cohort.speakers(study)
    if speakers.empty:
        raise VowelscopeError(f"There are no recordings in {study.folder}; check --study, or analyse some first.")
    speakers = speakers.loc[[study.record(recording).id for recording in ids]] if ids else speakers
    if name == "speakers":
        plain = speakers.drop(columns=[*speakers.filter(regex="^seeds_"), *cohort.KEY_COLUMNS]).astype({"phq": "Int64"})
        yield plain.rename(columns=lambda c: c if (bare := c.removeprefix(cohort.LABEL_PREFIX)) in plain else bare)
        return
    sizes = [int(column.removeprefix("score_")) for column in speakers.filter(regex="^score_")]
    for recording in speakers.index:
        analysis = study.load(recording)
        table = getattr(analysis, name)
        if name == "utterances":
            by_size = analysis.contributions.pivot(index="utterance", columns="n", values="contribution")
            table = (
                table.drop(columns="turn")
                .join(by_size.reindex(columns=sizes).add_prefix("contribution_"))
                .reset_index(names="utterance")
            )
        elif "utterance" in table:
            table = table.assign(excluded=~table["utterance"].isin(analysis.kept))
        yield table.assign(id=recording)[["id", *table.columns]]


def to_csv(table: pd.DataFrame, *, header: bool = True) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    texts = table.select_dtypes(["str", "object"]).astype("str")
    safe = table.assign(**{name: texts[name].astype(object).replace(_FORMULA_START, "'", regex=True) for name in texts})
    safe.columns = pd.Series(list(map(str, safe.columns)), dtype=object).replace(_FORMULA_START, "'", regex=True)
    return safe.to_csv(index=False, header=header, float_format="%.8g", lineterminator="\n")


def export_textgrid(analysis: Analysis) -> str:
    """In the tier names that Vowelscope itself reads."""
    tiers = [(str(speaker), turns, "text") for speaker, turns in analysis.turns.groupby("speaker")]
    tiers += [
        (f"{analysis.participant} - words", analysis.words, "word"),
        (f"{analysis.participant} - phones", analysis.vowels, "vowel"),
    ]
    extent = {"xmin": 0.0, "xmax": analysis.duration_s}
    grid = [
        {"class": "IntervalTier", "name": name, **extent, "entries": _intervals(table, column, analysis.duration_s)}
        for name, table, column in tiers
    ]
    return getTextgridAsStr({**extent, "tiers": grid}, "long_textgrid", includeBlankSpaces=True)


def _intervals(table: pd.DataFrame, column: str, end_s: float) -> list[tuple[float, float, str]]:
    """A tier's intervals may not overlap, so one that starts early is shortened."""
    intervals, reached = [], 0.0
    for start, end, label in sorted(table[["start_s", "end_s", column]].itertuples(index=False)):
        start, end = max(round(start, 5), reached), min(round(end, 5), end_s)
        if end > start:
            intervals.append((start, end, label or "(speech)"))
            reached = end
    return intervals
