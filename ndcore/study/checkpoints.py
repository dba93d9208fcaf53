"""Finished folds on disk, so that an interrupted study goes on where it stopped."""

import hashlib
import json
import platform
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import pandas as pd

import ndcore
from ndcore.arrays import Ints
from ndcore.data.writing import write_atomically
from ndcore.study.results import FORMAT

_PACKAGES = {name: name for name in ("numpy", "scipy", "pandas")} | {"scikit-learn": "sklearn"}
# These folders only show results. Any other code may shape them.
_VIEWS = ("commands", "dashboard", "export", "plots", "scenes")


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def fingerprint(X: pd.DataFrame, codes: Ints) -> str:
    """A digest of every cell and label, and of each column's name, type and order of words."""
    cells = pd.util.hash_pandas_object(X, index=False).to_numpy().tobytes() + codes.astype("<i8").tobytes()
    types = [
        [str(t), t.ordered, list(map(str, t.categories))] if t == "category" else str(t) for t in X.dtypes
    ]
    return digest(hashlib.sha256(cells).hexdigest(), list(map(str, X.columns)), types)


def versions() -> dict[str, str]:
    """The versions that this process has loaded, whatever has been installed since."""
    loaded = {name: import_module(module).__version__ for name, module in _PACKAGES.items()}
    return {"ndcore": ndcore.__version__, "python": platform.python_version(), **loaded}


@cache
def software() -> dict[str, str]:
    """The versions, and a digest of ndcore's source, which can change while its version stays."""
    package = Path(__file__).parents[1]
    paths = {path.relative_to(package).parts: path for path in package.rglob("*.py")}
    source = [paths[name].read_text(encoding="utf-8") for name in sorted(paths) if name[0] not in _VIEWS]
    return versions() | {"ndcore's code": digest(source)[:12]}


def save_fold(folder: Path, key: str, fold: dict[str, Any]) -> None:
    write_atomically(
        folder / f"{key}.json", json.dumps({"format": FORMAT, "check": digest(key, fold), "fold": fold})
    )


def load_fold(folder: Path, key: str) -> dict[str, Any] | None:
    """The saved fold, or None if there is none or it is damaged or in another format."""
    try:
        saved = json.loads((folder / f"{key}.json").read_text(encoding="utf-8"))
        intact = (saved["format"], saved["check"]) == (FORMAT, digest(key, saved["fold"]))
        return saved["fold"] if intact else None
    except (OSError, ValueError, KeyError, TypeError):
        return None
