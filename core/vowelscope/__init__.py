"""Vowelscope explains a vowel-based speech model of depression, and shows how far it can be trusted."""

import os

import lazy_loader

for _switch in ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY"):  # of libraries that load later
    os.environ.setdefault(_switch, "1")

# Loaded on first use, so that importing the package costs nothing.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
