import pandas as pd

from vowelscope.views.glossary import explain
from vowelscope.views.tables import table_view


def test_a_table_keeps_text_as_text_and_counts_as_counts():
    table = pd.DataFrame({"Site": ["<b>north</b>"], "People": [12], "AUC": [-0.001], "q": [None], "Validated": [False]})
    cells = [cell.partition(">")[2].partition("</td>")[0] for cell in table_view(table, 2).split("<td")[1:]]
    assert cells == ["&lt;b&gt;north&lt;/b&gt;", "12", "0.00", "no"]


def test_only_the_terms_that_are_used_are_explained():
    assert explain("They pause for longer.") is None
    assert "resonances" not in explain("Its macro F1 is 0.53.")
    assert "Precision" not in explain("Area, F1 and F2 do not differ.")
