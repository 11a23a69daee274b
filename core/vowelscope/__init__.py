"""Vowelscope explains a vowel-based speech model of depression, and shows how far it can be trusted."""

import os
from importlib import import_module
from typing import Any

for _switch in ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY"):  # of libraries that load later
    os.environ.setdefault(_switch, "1")

# Loaded on first use, so that importing the package costs nothing.
_HOME_OF = {
    "analyze": "analysis.pipeline",
    "Analysis": "analysis.result",
    "VowelscopeError": "common.errors",
    "SpeakerChoiceError": "common.errors",
    "Study": "study.store",
    "analyze_files": "study.batch",
    "import_embeddings": "study.release",
    "export_table": "study.export",
    "export_textgrid": "study.export",
    "set_labels": "study.editing",
    "annotate": "study.editing",
    "use_model": "study.editing",
    "correct_speakers": "study.speakers",
    "what_if": "study.questions",
    "Labels": "inputs.labels",
    "visit_changes": "clinic.visits",
    "compare_window_sizes": "research.window_sizes",
    "correlations": "research.correlations",
    "evaluate": "research.experiments",
    "train": "research.experiments",
    "audit": "research.experiments",
    "compare_perturbation": "research.experiments",
    "compare_vowel_sampling": "research.vowel_sampling",
    "cummins": "research.cummins",
    "report": "views.report",
}
__all__ = list(_HOME_OF)


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module 'vowelscope' has no attribute {name!r}")
    return getattr(import_module(f"vowelscope.{_HOME_OF[name]}"), name)
