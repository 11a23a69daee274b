import shutil

import pytest
from measured_people import add_measured, sex_of

from vowelscope import Labels, Study


@pytest.fixture(scope="session")
def _clinics(tmp_path_factory):
    """64 made-up people. The slow ones speak more slowly, and among women their vowels are drawn in.

    `tied` is a label that follows the site but for 8 people. The south is low-passed, which the embeddings show; and
    it jitters. Men have a lower pitch, and `weary` rises with the pauses.
    """
    study = Study(tmp_path_factory.mktemp("clinics") / "study")
    for number in range(64):
        slow = number % 2
        south = number // 4 % 2
        weary = number * 7 % 20
        columns = {
            "pace": ("brisk", "slow")[slow],
            "site": ("north", "south")[south],
            "tied": ("no", "yes")[south ^ (number >= 56)],
            "age": str(20 + number * 13 % 50),
            "weary": str(weary),
        }
        male = sex_of(number) == "male"
        shifts = {"speaking_rate": -2 * slow, "pitch_hz": -5 * male, "jitter_local": 3 * south, "pause_s": weary / 3}
        add_measured(
            study,
            f"p{number:02}",
            Labels(sex_of(number), columns=columns),
            shifts=shifts,
            bandwidth_hz=4000 if south else 8000,
            squeeze=0.15 * (slow and not male),
            signal=0.4 * south,
        )
    return study.folder


@pytest.fixture
def clinics(_clinics, tmp_path):
    return Study(shutil.copytree(_clinics, tmp_path / "clinics"))
