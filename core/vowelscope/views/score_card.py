"""A recording's score, never bare: among the people on whom its model was tested, and with that test's result."""

from dataclasses import dataclass

from vowelscope.analysis.result import Analysis
from vowelscope.networks.card import Card
from vowelscope.networks.catalogue import BUNDLED, CONTROL, PAPER
from vowelscope.views.markup import place, render
from vowelscope.views.models import model_title
from vowelscope.views.score_scale import scales

_LEANS_ON_SEX = 0.65  # an AUC


@dataclass(frozen=True)
class _Mark:
    """CSS that places them on a scale."""

    place: str
    seeds: str


def score_card(analysis: Analysis, n: int, card: Card) -> str:
    scoring = analysis.scoring
    score = scoring.scores.get(n)
    title = model_title(scoring.name)
    if not score:
        short = f"No score: it takes {n} utterances, and there are {len(analysis.kept)}."
        reason = short if scoring.members else "No score: the model trained on this person."
        return render("score", title=title, n=n, no_score=reason, trust=card.trust(n))
    notes = [_about_sex(card, n), _about_control(analysis, n), _distance(analysis)]
    people = "DAIC-WOZ's participants" if scoring.name in BUNDLED else "the people on whom it was tested"
    return render(
        "score",
        title=title,
        n=n,
        value=score.value,
        verdict=card.verdict(n, score.value),
        mark=_Mark(place(score.value), place(min(score.by_seed), max(score.by_seed))),
        scales=scales(card, n, analysis.sex),
        people=people,
        several_seeds=len(score.by_seed) > 1,
        trust=card.trust(n),
        notes=list(filter(None, notes)),
    )


def _about_sex(card: Card, n: int) -> str | None:
    report = card.report(n)
    if not report or not report.sex_auc >= _LEANS_ON_SEX:
        return None
    higher = "women" if report.scores_higher == "female" else "men"
    return f"It does tell women from men (AUC {report.sex_auc:.2f}): {higher} score higher."


def _about_control(analysis: Analysis, n: int) -> str | None:
    by_name = {scoring.name: scoring.scores.get(n) for scoring in analysis.scorings}
    control = by_name.get(CONTROL)
    if analysis.scoring.name != PAPER or not control:
        return None
    return f"Its control, with sex removed, gives this recording {control.value:.2f}."


def _distance(analysis: Analysis) -> str | None:
    distance = analysis.scoring.distance
    if distance <= 1:
        return None
    return (
        f"This voice lies outside the range that it trained on ({distance:.1f} times as far out as the edge), "
        "so even its test may not apply."
    )
