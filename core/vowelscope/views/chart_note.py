"""A note for the patient's record, as one printable page or as plain text. It holds no audio, words or model score."""

from collections.abc import Sequence
from importlib.metadata import version
from typing import NamedTuple

from vowelscope.clinic.changes import Change
from vowelscope.clinic.comparability import differences, task_of
from vowelscope.clinic.people import Standing, standing_of
from vowelscope.clinic.questionnaire import band_of, questionnaire_change
from vowelscope.clinic.series import Series, Visit, load_series
from vowelscope.measures.definitions import MEASURES
from vowelscope.speech.roles import EVIDENCE
from vowelscope.study.store import Study
from vowelscope.views import visit_sentences as say
from vowelscope.views.markup import render
from vowelscope.views.sentences import listed

SYNTHETIC = "This person is synthetic, and their dates, scores and events are made up."
_MOST_VISITS = 8  # so that it stays one page
_MOST_EVENTS = 5


class Section(NamedTuple):
    title: str
    columns: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    lines: Sequence[str] = ()


class ChartNote(NamedTuple):
    title: str
    summary: list[str]
    sections: list[Section]
    footer: str

    def as_html(self) -> str:
        return render("chart_note", note=self)

    def as_text(self) -> str:
        """A line for each row, since a record system need not keep columns aligned."""
        lines = [self.title, "", *self.summary]
        for section in self.sections:
            lines += ["", section.title.upper(), *(_row_as_text(section.columns, row) for row in section.rows)]
            lines += section.lines
        lines += ["", self.footer]
        return "\n".join(lines).replace("\N{MINUS SIGN}", "-") + "\n"


def chart_note(study: Study, person: str, *, html: bool = False) -> str:
    """A person's visits, changes and recording conditions, for their record.

    Args:
        study: The study that holds them.
        person: Their code.
        html: Whether to give a printable page instead of plain text.

    Raises:
        VowelscopeError: If the study has no such person.
    """
    note = note_of(load_series(study, person), synthetic=study.read_only)
    return note.as_html() if html else note.as_text()


def note_of(series: Series, *, synthetic: bool) -> ChartNote:
    standing = standing_of(series)
    summary = [say.about_course(standing)]
    if series.held:
        summary.append(say.about_held(series))
    if not series.is_dated:
        summary.append("Visits without a date come last, in the order of their names.")
    if mixed := say.about_questionnaires(series):
        summary.append(mixed)
    if synthetic:
        summary.append(SYNTHETIC)
    sections = [_visits(series), _events(series), _changes(standing), _who(series)]
    return ChartNote(
        title=f"Speech across visits: {series.person}",
        summary=summary,
        sections=[section for section in sections if section.rows or section.lines],
        footer=f"{say.CAVEAT} Made with Vowelscope {version('vowelscope')}, which is not a medical device.",
    )


def _listed_visits(series: Series) -> list[Visit]:
    """The start of the baseline, and the latest."""
    kept = [*series.baseline[:1], *series.visits[1 - _MOST_VISITS :]]
    return [visit for visit in series.visits if visit in kept]


def _visits(series: Series) -> Section:
    shown = _listed_visits(series)
    rows = []
    for visit in shown:
        name = f"Visit {series.number(visit)}" + (" (baseline)" if visit in series.baseline else "")
        rows.append([name, say.day(visit.date), _phq(series, visit), _speech(visit), _conditions(series, visit)])
    left_out = len(series.visits) - len(shown)
    lines = [f"Not listed: {say.counted(left_out, 'earlier visit')}."] if left_out else []
    return Section("Visits", ["", "Date", "PHQ", "Speech", "Recording"], rows, lines)


def _phq(series: Series, visit: Visit) -> str:
    if visit.phq is None:
        return ""
    change = questionnaire_change(series, visit)
    outcome = f" ({change.outcome})" if change and change.outcome else ""
    version = f" on the {say.questionnaire_name(visit.phq_version)}" if visit.phq_version else ""
    return f"{visit.phq}{version}, {band_of(visit.phq)}{outcome}"


def _speech(visit: Visit) -> str:
    return f"{visit.speech_s:.0f} s, {task_of(visit)}" if task_of(visit) else f"{visit.speech_s:.0f} s"


def _conditions(series: Series, visit: Visit) -> str:
    if visit.setup is None:
        return "not known"
    levels = f"{say.signed(visit.setup.level_dbfs, 0)} dBFS, {visit.setup.signal_to_noise_db:.0f} dB over noise"
    found = differences(series.baseline[0], visit)
    if found:
        return f"{levels}; differs in {listed([difference.value for difference in found])}"
    return levels


def _events(series: Series) -> Section:
    rows = [[say.day(event.date), event.text] for event in series.events[-_MOST_EVENTS:]]
    left_out = len(series.events) - len(rows)
    lines = [f"Not listed: {say.counted(left_out, 'earlier event')}."] if left_out else []
    return Section("Events", ["", ""], rows, lines)


def _changes(standing: Standing) -> Section:
    rows = [_change_row(verdict) for verdict in standing.verdicts if isinstance(verdict, Change)]
    columns = ["", "Baseline", "Latest", "Change (95% interval)", "Marked beyond", ""]
    return Section("The latest visit against the baseline", columns, rows, say.about_not_compared(standing.verdicts))


def _change_row(change: Change) -> list[str]:
    definition = MEASURES[change.measure]

    def amount(value: float) -> str:
        return say.signed(value * definition.scale, definition.digits)

    interval = f"{amount(change.amount - change.margin)} to {amount(change.amount + change.margin)}"
    return [
        f"{definition.label} ({definition.unit})",
        definition.format(change.before),
        definition.format(change.after),
        f"{amount(change.amount)} ({interval})",
        f"±{definition.format(change.believable)}",
        _mark(change),
    ]


def _mark(change: Change) -> str:
    if change.marked:
        return MEASURES[change.measure].words[change.amount > 0].upper()
    return "follows the melody" if abs(change.amount) > change.believable else "no mark"


def _who(series: Series) -> Section:
    numbers: dict[str, list[str]] = {}
    for visit in _listed_visits(series):
        if visit.speaker:
            because = f", because {EVIDENCE[visit.chosen_by]}" if visit.chosen_by else ""
            numbers.setdefault(f"{visit.speaker}{because}", []).append(str(series.number(visit)))
    lines = [f"{'Visits' if len(own) > 1 else 'Visit'} {listed(own)}: {who}." for who, own in numbers.items()]
    return Section("Who was measured", lines=lines)


def _row_as_text(columns: Sequence[str], row: Sequence[str]) -> str:
    cells = [f"{column} {cell}".strip() for column, cell in zip(columns[1:], row[1:], strict=True) if cell]
    return f"- {row[0]}: {'; '.join(cells)}"
