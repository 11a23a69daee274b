"""Choosing the label that a page sets the speech against."""

from collections.abc import Mapping

import streamlit as st

from vowelscope.dashboard import view_state
from vowelscope.research.sample import possible_targets
from vowelscope.study import cohort
from vowelscope.study.store import Study


def targets_of(study: Study) -> dict[str, list[str]]:
    return possible_targets(cohort.speakers(study))


def choose_target(label: str, targets: Mapping[str, list[str]], name: str = "target") -> tuple[str, tuple[str, ...]]:
    """`targets` has each column's groups. Gives the column and, where it has more than two, the two to compare."""
    target = view_state.bound(st.selectbox, label, name, list(targets), next(iter(targets)), width=200)
    groups = targets[target]
    if len(groups) <= 2:
        return target, ()
    first = view_state.bound(st.selectbox, "Against", "first", groups, groups[0], width=160)
    others = [group for group in groups if group != first]
    second = view_state.bound(st.selectbox, "Compare", "second", others, others[0], width=160)
    return target, (first, second)
