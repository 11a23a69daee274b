"""The lock, the declared versions and the running Python agree."""

import sys
import tomllib
from itertools import chain
from pathlib import Path

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

CHECKOUT = Path(__file__).parents[1]
SETTINGS = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))
LOCK = [line for line in (CHECKOUT / "requirements.txt").read_text("utf-8").splitlines() if not line.startswith("#")]
PINS = [Requirement(line) for line in LOCK if line != "-e ."]


def versions(requirements, operator):
    return {
        canonicalize_name(requirement.name): specifier.version
        for requirement in requirements
        for specifier in requirement.specifier
        if specifier.operator == operator
    }


def test_one_python_is_named_everywhere():
    version = (CHECKOUT / ".python-version").read_text("utf-8").strip()
    major, minor = sys.version_info[:2]
    assert version == f"{major}.{minor}" == SETTINGS["tool"]["mypy"]["python_version"]
    assert SETTINGS["tool"]["ruff"]["target-version"] == f"py{major}{minor}"
    accepted = SpecifierSet(SETTINGS["project"]["requires-python"])
    assert list(accepted.filter(f"{major}.{minor + step}.1" for step in (-1, 0, 1))) == [f"{version}.1"]


def test_the_lock_is_exact_and_names_no_address():
    assert len(versions(PINS, "==")) == len(PINS)
    assert not any("://" in line for line in LOCK)


def test_each_lower_bound_is_the_locked_version():
    project = SETTINGS["project"]
    declared = list(map(Requirement, chain(project["dependencies"], *project["optional-dependencies"].values())))
    locked = versions(PINS, "==")
    names = {canonicalize_name(requirement.name) for requirement in declared}
    assert versions(declared, ">=") == {name: locked[name] for name in names}
