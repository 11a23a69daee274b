"""The models by name, and side by side."""

from collections.abc import Mapping

import pandas as pd

from vowelscope.networks.card import Card
from vowelscope.networks.catalogue import CONTROL, PAPER, PLANTED
from vowelscope.views.markup import render
from vowelscope.views.readings import number, span
from vowelscope.views.score_scale import scales

_TITLES = {PAPER: "The paper's model", CONTROL: "Sex removed", PLANTED: "Planted (synthetic)"}
ABOUT_MODELS = (
    "**The paper's model** is Feng & Chaspari's recipe, trained on DAIC-WOZ. "
    "**Sex removed** is its control, trained so that it cannot lean on sex. "
    "In the demo, **Planted** learnt the synthetic flat and lively styles, and shows what a real effect looks like."
)


def model_title(name: str) -> str:
    return _TITLES.get(name, "This study's model")


def about_control(paper: Card, control: Card, n: int) -> str | None:
    with_sex = paper.report(n)
    without = control.report(n)
    if not with_sex or not without:
        return None
    return (
        f"The paper's model tells women from men with an AUC of {with_sex.sex_auc:.2f}, "
        f"and depression with {with_sex.auc:.2f}. "
        f"With sex removed, they are {without.sex_auc:.2f} and {without.auc:.2f}. Chance is 0.5."
    )


def comparison_view(cards: Mapping[str, Card], n: int) -> str:
    """`cards` are by name."""
    models = [(model_title(name), scales(card, n, None)) for name, card in cards.items()]
    return render("models", models=[(title, drawn) for title, drawn in models if drawn])


def comparison_table(cards: Mapping[str, Card], n: int) -> pd.DataFrame:
    columns = {model_title(name): _figures(card, n) for name, card in cards.items() if card.report(n)}
    return pd.DataFrame(columns).fillna("").reset_index(names=f"Windows of {n} utterances")


def _figures(card: Card, n: int) -> dict[str, str]:
    report = card.evaluation.sizes[n]
    negative, positive = card.classes
    within = {sex: number(part.auc) for sex, part in report.by_sex.items()}
    figures = {
        "Trained to tell": f"{positive} from {negative}",
        "People it never saw": str(report.people),
        "AUC (95% interval)": f"{report.auc:.2f} ({span(report.auc_ci)})",
        "AUC among women": within.get("female", ""),
        "AUC among men": within.get("male", ""),
        "AUC for telling women from men": number(report.sex_auc),
        "Validated": "yes" if report.validated else "no",
    }
    if readers := card.evaluation.readers:
        found = readers.sizes[n]
        figures[f"Scores of {readers.people} real readers"] = span([found.lowest, found.highest])
        figures["Two halves of a reader's recording agree, r"] = number(found.halves_r)
        pitch = pd.DataFrame(readers.correlations).set_index(["n", "measure", "kind"]).loc[(n, "f0_mean_hz", "pooled")]
        interval = span([pitch["low"], pitch["high"]])
        figures[f"Their windows' r with mean F0 (the paper: {pitch['paper']:.2f})"] = f"{pitch['r']:.2f} ({interval})"
    return figures
