import numpy as np

from vowelscope.views.label_sides import label_sides


def test_crowded_labels_take_different_sides_and_a_lone_one_stays_on_top():
    points = np.array([[0, 0], [0.2, 0.1], [0.1, -0.2], [9, 9]])
    sides = label_sides(points, points)
    assert len(set(sides[:3])) == 3
    assert sides[3] == "top center"


def test_a_label_keeps_off_the_marker_above_its_point():
    assert label_sides(np.zeros((1, 2)), np.array([[0, 0], [0, -1]])) == ["bottom center"]
