import numpy as np
import pytest
from made_up_people import made_up_analysis

import vowelscope
from vowelscope import Labels
from vowelscope.study.arrival import Arrival


@pytest.mark.parametrize(("recipe", "hears_sex"), [("stable", False), ("paper", True)])
def test_only_the_stable_recipe_is_deaf_to_sex(study, recipe, hears_sex):
    """All the depressed are women, so balancing the batches cannot help: only the removal can."""
    for number in range(40):
        woman = number % 2 == 0
        analysis = made_up_analysis(number, utterances=8)
        analysis.embeddings[:, :16] += np.float32(3 * woman)
        Arrival(study, f"p{number}", Labels("female" if woman else "male", 15 * woman)).finish(analysis)
    report = vowelscope.evaluate(study, sizes=[4], recipe=recipe, folds=2, seeds=1)["sizes"]["4"]
    assert report["sex_auc"] > 0.95 if hears_sex else report["sex_auc"] < 0.8
