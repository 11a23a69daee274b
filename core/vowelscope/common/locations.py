"""Where the bundled folders and the user's own data lie."""

from pathlib import Path

from platformdirs import user_cache_path, user_data_path

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the top-level folders inside the package; a checkout has them beside core/.
ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parents[1]
MODELS = ROOT / "models"
ASSETS = ROOT / "assets"
DEMO_STUDY = ASSETS / "demo"


def default_study() -> Path:
    return user_data_path("vowelscope") / "study"


def cache_folder() -> Path:
    """Holds downloaded models and what is derived from public data; never a user's recordings."""
    return user_cache_path("vowelscope")
