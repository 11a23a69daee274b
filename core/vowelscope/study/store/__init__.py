"""A study's one SQLite file and its folder of models. No other package holds any SQL."""

from vowelscope.study.store.register import Person, Record
from vowelscope.study.store.study import Study

__all__ = ["Person", "Record", "Study"]
