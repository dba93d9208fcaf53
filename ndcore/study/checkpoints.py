"""Finished folds on disk, so that an interrupted study goes on where it stopped."""

import hashlib
import json
import os
from functools import cache
from pathlib import Path
from typing import Any
from uuid import uuid4

import pandas as pd

from ndcore.arrays import Ints
from ndcore.study.results import FORMAT

_PROTOCOL = ("estimators/credal.py", "study/protocol.py", "study/tuning.py")


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def fingerprint(X: pd.DataFrame, codes: Ints) -> str:
    """A digest of every cell and label, and of each column's type and order of words."""
    cells = pd.util.hash_pandas_object(X, index=False).to_numpy().tobytes() + codes.astype("<i8").tobytes()
    types = [
        [str(t), t.ordered, list(map(str, t.categories))] if t == "category" else str(t) for t in X.dtypes
    ]
    return digest(hashlib.sha256(cells).hexdigest(), types)


@cache
def code_digest() -> str:
    """A digest of the learners' and the protocol's source, which can change while the version stays."""
    package = Path(__file__).parents[1]
    paths = [*sorted(package.glob("learners/*.py")), *(package / name for name in _PROTOCOL)]
    return digest([path.read_text(encoding="utf-8") for path in paths])


def write_atomically(path: Path, text: str) -> None:
    """Leave either the old file or the whole new one, whenever the process stops."""
    partial = path.with_name(f".{path.name}.{uuid4().hex}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise ValueError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None
    finally:
        if os.path.lexists(partial):
            partial.unlink()


def save_fold(folder: Path, key: str, fold: dict[str, Any]) -> None:
    write_atomically(
        folder / f"{key}.json", json.dumps({"format": FORMAT, "check": digest(key, fold), "fold": fold})
    )


def load_fold(folder: Path, key: str) -> dict[str, Any] | None:
    """The saved fold, or None if there is none or it is damaged or in another format."""
    try:
        saved = json.loads((folder / f"{key}.json").read_text(encoding="utf-8"))
        return (
            saved["fold"]
            if (saved["format"], saved["check"]) == (FORMAT, digest(key, saved["fold"]))
            else None
        )
    except (OSError, ValueError, KeyError, TypeError):
        return None
