"""What changed between visits, in plain sentences."""

import datetime
from collections import defaultdict
from collections.abc import Sequence

from vowelscope.clinic.changes import IN_ORDER, Change, NotCompared, Verdict, from_previous, marked, trend
from vowelscope.clinic.people import Standing
from vowelscope.clinic.questionnaire import QuestionnaireChange
from vowelscope.clinic.series import Series, Visit
from vowelscope.measures.definitions import MEASURES
from vowelscope.views.sentences import listed

CAVEAT = (
    "A mark means more change than readers show between two recordings. It is no diagnosis: a cold, tiredness, "
    "medication or the topic also change speech."
)
_MOST_NAMED = 3


def day(date: str | None) -> str:
    if date is None:
        return "no date"
    when = datetime.date.fromisoformat(date)
    return f"{when.day} {when:%b %Y}"


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}" if count == 1 else f"{count:,} {thing}s"


def questionnaire_name(version: int | None) -> str:
    return f"PHQ-{version}" if version else "PHQ"


def score_of(visit: Visit) -> str | None:
    return None if visit.phq is None else f"{questionnaire_name(visit.phq_version)}: {visit.phq}"


def about_questionnaires(series: Series) -> str | None:
    """Where the scores are of both versions."""
    if len({visit.phq_version for visit in series.visits if visit.phq is not None} - {None}) < 2:
        return None
    return "These scores mix the PHQ-8 and the PHQ-9, whose ninth item can add up to 3 points."


def about_baseline(series: Series) -> str:
    """As in "visit 1 (12 Jan 2026)"."""
    numbers = listed([str(series.number(visit)) for visit in series.baseline])
    if len(series.baseline) > 1:
        return f"visits {numbers}"
    return f"visit {numbers} ({day(series.baseline[0].date)})"


def about_course(standing: Standing) -> str:
    """One sentence: what changed since the baseline, and whether the questionnaire moved with it."""
    series = standing.series
    if not series.follow_ups:
        return "There is no visit after the baseline yet, so nothing is compared."
    since = f"Since the baseline, {about_baseline(series)}"
    changes = standing.changes
    trends = [] if changes else marked([trend(series, series.visits[-1], name) for name in IN_ORDER])
    if changes:
        speech = f"{since}, their speech shows {named(changes)}"
    elif trends:
        speech = f"{since}, their speech shows a trend towards {named(trends)}"
    elif any(isinstance(verdict, Change) for verdict in standing.verdicts):
        speech = f"{since}, no measure that could be compared has changed by more than it varies anyway"
    else:
        speech = f"{since}, their speech could not be compared"
    return f"{speech}; {_about_questionnaire(standing.questionnaire, changes or trends)}."


def in_brief(standing: Standing) -> str:
    """For a list of people. Empty for someone with no visit after their baseline."""
    parts = []
    phq = standing.questionnaire
    if phq and phq.worse is not None:
        parts.append(f"PHQ {_scores(phq)}")
    if standing.changes:
        parts.append(named(standing.changes, 2 - len(parts)))
    elif any(isinstance(verdict, Change) for verdict in standing.verdicts):
        parts.append("no marked change in speech")
    elif standing.series.follow_ups:
        parts.append("speech not compared")
    return _capitalised("; ".join(parts))


def named(changes: Sequence[Change], most: int = _MOST_NAMED) -> str:
    phrases = [f"{described(change)} ({percent(change)})" for change in changes[:most]]
    if len(changes) > most:
        phrases.append(counted(len(changes) - most, "other change"))
    return listed(phrases)


def described(change: Change) -> str:
    return MEASURES[change.measure].describe(more=change.amount > 0)


def percent(change: Change) -> str:
    if change.before <= 0:
        definition = MEASURES[change.measure]
        return f"{signed(change.amount * definition.scale, definition.digits)} {definition.unit}"
    return f"{signed(100 * change.amount / change.before, 0)}%"


def signed(value: float, digits: int) -> str:
    return f"{value:+z.{digits}f}".replace("-", "\N{MINUS SIGN}")


def _about_questionnaire(phq: QuestionnaireChange | None, changes: Sequence[Change]) -> str:
    if phq is None:
        return "there is no pair of PHQ scores to set beside that"
    scores = _scores(phq)
    ways = {change.towards_depression for change in changes} - {None}
    if phq.after == phq.before:
        return f"the PHQ is still {phq.after}"
    if phq.worse is None:
        return f"the PHQ hardly moved, {scores}"
    verb = "rose" if phq.worse else "fell"
    if ways == {phq.worse}:
        return f"the PHQ moved with it, {scores}"
    if ways == {not phq.worse}:
        return f"the PHQ went the other way: it {verb} {scores}"
    return f"the PHQ {verb} {scores}"


def _scores(phq: QuestionnaireChange) -> str:
    outcome = f" ({phq.outcome})" if phq.outcome else ""
    return f"from {round(phq.before, 1):g} to {phq.after}{outcome}"


def about_visit(series: Series, visit: Visit) -> str | None:
    """Against the visit before, to follow the words "Since the visit before". None for a first visit."""
    if visit is series.visits[0]:
        return None
    verdicts = [from_previous(series, visit, name) for name in IN_ORDER]
    if not any(isinstance(verdict, Change) for verdict in verdicts):
        return "nothing could be compared"
    changes = marked(verdicts)
    return named(changes, len(changes)) if changes else "no marked change"


def about_recording(series: Series, recording: str) -> str | None:
    """For a recording's report. None for a first visit, and for one that is held for a look."""
    visit = next((visit for visit in series.visits if visit.id == recording), None)
    since_last = about_visit(series, visit) if visit else None
    if visit is None or since_last is None:
        return None
    verdicts = [from_previous(series, visit, name) for name in IN_ORDER if visit.has(name)]
    return " ".join([f"{_capitalised(since_last)}.", *about_not_compared(verdicts)])


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def about_not_compared(verdicts: Sequence[Verdict | None]) -> list[str]:
    """A sentence for each reason."""
    labels = defaultdict(list)
    for verdict in verdicts:
        if isinstance(verdict, NotCompared):
            labels[verdict.reason].append(MEASURES[verdict.measure].label.lower())
    return [f"Not compared: {listed(own)}. {reason}" for reason, own in labels.items()]


def about_held(series: Series) -> str:
    return f"Left out until someone has confirmed whose voice it is: {listed(series.held)}."
