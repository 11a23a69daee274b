"""A score is never shown bare, and nothing is ranked that is noise."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import vowelscope
from vowelscope.common.typed_data import as_plain
from vowelscope.networks.catalogue import bundled_card
from vowelscope.study import cohort
from vowelscope.study.store import Study
from vowelscope.views.contributions import Contributions
from vowelscope.views.interview import moments, timeline_view
from vowelscope.views.readings import read_result
from vowelscope.views.score_card import score_card
from vowelscope.views.score_scale import scales
from vowelscope.views.utterance import Attribution, about_attribution, attribution_by_class


@pytest.fixture(scope="module")
def man(demo):
    return demo.load("synthetic-m3")


def contributions(values, seed_spread=0.0):
    values = np.array(values)
    table = {"contribution": values, "lowest_seed": values - seed_spread, "highest_seed": values + seed_spread}
    return Contributions.of(pd.DataFrame(table).assign(utterance=range(len(values))))


def ranked(analysis, found):
    return {moment.utterance for moment in moments(analysis, found) if "the score most" in moment.reason}


def test_a_score_stands_among_its_own_sex_or_both():
    card = bundled_card("paper")
    (men,) = scales(card, 10, "male")
    assert (men.title, men.negative.label, men.positive.label) == ("Men", "not depressed (60)", "depressed (19)")
    assert [scale.title for scale in scales(card, 10, None)] == ["Women", "Men"]


def test_the_papers_score_comes_with_its_control_and_no_verdict(man):
    html = score_card(man, 10, bundled_card("paper"))
    assert man.scoring.name == "paper"
    assert f"gives this recording {man.under('sex-removed').scoring.values()[10]:.2f}" in html
    assert "women score higher" in html
    assert "verdict" not in html


def test_a_verdict_stands_only_beside_the_size_that_is_validated(man, demo, monkeypatch):
    card = bundled_card("paper")
    sizes = card.evaluation.sizes | {42: replace(card.report(42), validated=True, band=[0.0, 0.01])}
    card = replace(card, evaluation=replace(card.evaluation, sizes=sizes))
    decided = replace(man, scorings=[replace(man.scoring, verdict="depressed")])
    monkeypatch.setattr(Study, "card", lambda *_: card)
    monkeypatch.setattr(Study, "load", lambda *_: decided)
    for view in (lambda n: score_card(decided, n, card), lambda n: vowelscope.report(demo, man.id, n=n)):
        assert "verdict: depressed" in view(42)
        assert "verdict:" not in view(10)


def test_only_firm_contributions_are_ranked(man):
    assert ranked(man, contributions([0.01, 0.04, -0.02])) == {1, 2}
    disputed = contributions([0.01, 0.04, -0.02], seed_spread=0.03)
    assert ranked(man, disputed) == {1}
    assert "On 2 of 3 utterances" in disputed.caveat()
    tiny = contributions([0.001, -0.001] * 10)
    html = timeline_view(man, 10, tiny)
    assert ranked(man, tiny) == set()
    assert "negligible" in html
    assert 'class="raises"' not in html
    assert "+0.02" in html  # its axis, on which they are a twentieth of the height


def test_an_attribution_of_nothing_names_no_vowel(man):
    nothing = Attribution(np.zeros((100, 128)), np.arange(128.0))
    by_class = attribution_by_class(man, 0, nothing)
    assert about_attribution(nothing, by_class, contributions([0.1]), 0) == "Nothing in this utterance moves the score."


def test_a_stored_audit_in_which_men_score_higher_reads_as_bias():
    audit = as_plain(bundled_card("paper").evaluation.audit)
    for size in audit["sizes"].values():
        del size["scores_higher"]
        size["sex_auc"] = 0.1
    assert "It tells women from men (AUC 0.90): men score higher." in read_result("audit", audit).sentence


def test_the_planted_model_finds_the_style_out_of_fold(demo):
    speakers = cohort.speakers(demo, "planted")
    by_style = speakers.groupby("label:style")["score_10"].mean()
    assert by_style["flat"] > by_style["lively"] + 0.3
    assert all(len(demo.load(name).under("planted").scoring.members) == 1 for name in speakers.index[:3])
    flattened = vowelscope.what_if(demo, "synthetic-m3", 10, 20, pitch_range=0.5, pace=0.75, model="planted")
    assert flattened.score_after > flattened.score_before + 0.2


def test_a_report_is_of_the_model_that_was_asked_for(demo):
    assert "told flat from lively" in vowelscope.report(demo, "synthetic-m3", model="planted")
