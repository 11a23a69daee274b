import pytest
from streamlit.testing.v1 import AppTest

from vowelscope.common.locations import ROOT


@pytest.mark.parametrize(
    ("page", "view", "headline"),
    [
        ("measures", {}, "flat rather than lively goes with slower speaking rate"),
        ("measures", {"target": "phq"}, "Nothing was tested between people, because it takes"),
        ("vowel_space", {}, "Among 6 women and among 6 men, flat"),
        ("vowel_space", {"show": "Speaker in group"}, "of the median area"),
        ("correlations", {"model": "planted"}, "(mean F0) correlate"),
        ("correlations", {"voices": "readers"}, "r = 0.50 (0.19 to 0.72); the paper reports 0.40"),
        ("window_sizes", {}, "On 142 people"),
    ],
)
def test_headlines(page, view, headline):
    app = AppTest.from_file(ROOT / "app.py", default_timeout=60).switch_page(f"pages/{page}.py")
    app.query_params.update({"study": "demo", **view})
    app.run()
    assert not app.exception
    assert headline in app.markdown[0].value.replace("\\", "")
