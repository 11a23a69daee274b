"""Tables as CSV, and an alignment as a TextGrid."""

from collections.abc import Iterator, Sequence

import pandas as pd
from praatio.utilities.textgrid_io import getTextgridAsStr

from vowelscope.analysis.result import Analysis
from vowelscope.common.errors import VowelscopeError
from vowelscope.common.progress import Progress, silent
from vowelscope.study import cohort
from vowelscope.study.features import FEATURE_SETS, numbered
from vowelscope.study.predictions import folds_of, predictions_of
from vowelscope.study.store import Study

TABLES = ("speakers", "utterances", "windows", "vowels", "words", "segments")
RESULT_TABLES = {"folds": folds_of, "predictions": predictions_of}
EXPORTS = (*TABLES, "utterance-embeddings", *FEATURE_SETS, *RESULT_TABLES)
_READ_FROM = {"utterance-embeddings": "embeddings", "utterances": "contributions"}
_FORMULA_START = r"^(?=\s*[=+\-@\t\r])"


def export_table(study: Study, name: str, ids: Sequence[str] = (), *, result: int | None = None) -> pd.DataFrame:
    """One of the study's tables.

    Args:
        name: One of EXPORTS.
        ids: The recordings; by default all.
        result: For `folds` and `predictions`, the number of an experiment; by default the newest that has them.

    Raises:
        VowelscopeError: There is no such table, recording or result.
    """
    return pd.concat(list(table_pieces(study, name, ids, result=result)), ignore_index=True)


def table_pieces(
    study: Study, name: str, ids: Sequence[str] = (), *, result: int | None = None, progress: Progress = silent
) -> Iterator[pd.DataFrame]:
    """With the same columns in each, so that a large study can be written piece by piece."""
    if name not in EXPORTS:
        raise VowelscopeError(f"There is no table named {name}; choose from: {', '.join(EXPORTS)}.")
    if result is not None and name not in RESULT_TABLES:
        raise VowelscopeError(f"The table {name} is not of a result; leave the result's number out.")
    speakers = cohort.speakers(study)
    if speakers.empty:
        raise VowelscopeError(f"There are no recordings in {study.folder}; check --study, or analyse some first.")
    if ids:
        speakers = speakers.loc[list(dict.fromkeys(study.analysed(recording).id for recording in ids))]

    if name == "speakers":
        yield _speakers(speakers)
    elif name in FEATURE_SETS:
        # These tables name the person and go straight into models, so what is held has to be asked for by its id.
        yield _features(study, speakers if ids else speakers[~speakers["held"]], name, progress)
    elif name in RESULT_TABLES:
        table = RESULT_TABLES[name](study, result)
        yield table[table["id"].isin(speakers.index)]
    else:
        sizes = [int(column.removeprefix("score_")) for column in speakers.filter(regex="^score_")]
        for recording in speakers.index:
            with study.reading():
                analysis = study.analyses.load_part(study.analysed(recording), [_READ_FROM.get(name, name)])
            yield _of_recording(analysis, name, sizes)


def to_csv(table: pd.DataFrame, *, header: bool = True) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    safe = table.copy()
    for name, texts in table.select_dtypes(["str", "object"]).astype("str").items():
        safe[name] = _as_text(texts)
    safe.columns = _as_text(pd.Series(list(map(str, safe.columns))))
    return safe.to_csv(index=False, header=header, float_format="%.8g", lineterminator="\n")


def _as_text(cells: pd.Series) -> pd.Series:
    return cells.astype(object).replace(_FORMULA_START, "'", regex=True)


def _speakers(speakers: pd.DataFrame) -> pd.DataFrame:
    """A label column keeps its prefix only where its name is taken."""
    table = speakers.drop(columns=[*speakers.filter(regex="^seeds_"), *cohort.KEY_COLUMNS]).astype({"phq": "Int64"})
    bare_names = {name: name.removeprefix(cohort.LABEL_PREFIX) for name in table}
    return table.rename(columns={name: bare for name, bare in bare_names.items() if bare not in table})


def _features(study: Study, speakers: pd.DataFrame, name: str, progress: Progress) -> pd.DataFrame:
    table = FEATURE_SETS[name](study, speakers.index.tolist(), progress)
    if table.empty:
        needs = {"covarep": "COVAREP files", "formants": "English speech"}.get(name, "audio")
        raise VowelscopeError(f"No recording here has the features {name}; they need {needs}.")
    return speakers[["id", "person"]].join(table, how="inner")


def _of_recording(analysis: Analysis, name: str, sizes: Sequence[int]) -> pd.DataFrame:
    if name == "utterance-embeddings":
        table = numbered("embedding", analysis.embeddings).reset_index(names="utterance")
    elif name == "utterances":
        by_size = analysis.contributions.pivot(index="utterance", columns="n", values="contribution")
        contributions = by_size.reindex(columns=sizes).add_prefix("contribution_")
        table = analysis.utterances.drop(columns="turn").join(contributions).reset_index(names="utterance")
    else:
        table = getattr(analysis, name)
    if "utterance" in table:
        table = table.assign(excluded=~table["utterance"].isin(analysis.kept))
    return table.assign(id=analysis.id, speaker=analysis.participant)[["id", "speaker", *table.columns]]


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
    intervals = []
    reached = 0.0
    for start, end, label in sorted(table[["start_s", "end_s", column]].itertuples(index=False)):
        start = max(round(start, 5), reached)
        end = min(round(end, 5), end_s)
        if end > start:
            intervals.append((start, end, label or "(speech)"))
            reached = end
    return intervals
