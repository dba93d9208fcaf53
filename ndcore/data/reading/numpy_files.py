"""NumPy's .npy and .npz files. They are opened without pickle, so arrays of Python objects are refused."""

import io
import zipfile
import zlib
from tokenize import TokenError
from typing import Any

import numpy as np
import pandas as pd

from ndcore.data.reading import limits
from ndcore.data.reading.errors import listing
from ndcore.data.reading.frames import read_frame
from ndcore.data.reading.grid import Dialect, Grid
from ndcore.data.reading.scale import adding_up
from ndcore.data.reading.spelling import name_words

_FAULTS = (
    ValueError,
    EOFError,
    OSError,
    MemoryError,
    SyntaxError,
    TokenError,
    zipfile.BadZipFile,
    zlib.error,
)
_OF_LABELS = {"y", "label", "labels", "target", "targets", "true", "truth"}
_OF_CLASSES = {"class", "classes", "label", "labels", "target", "names"}


def _load(raw: bytes) -> dict[str, Any]:
    try:
        loaded = np.load(io.BytesIO(raw), allow_pickle=False)
        arrays = {"column": loaded} if isinstance(loaded, np.ndarray) else dict(loaded)
    except _FAULTS as error:
        if "allow_pickle" in str(error):
            raise ValueError(
                "The file holds Python objects, and opening those could run code. Save numbers and strings "
                "alone, as with labels=np.array(labels, dtype=str)."
            ) from None
        raise ValueError("This NumPy file is damaged. Save it again.") from None
    arrays = {name: array for name, array in arrays.items() if np.ndim(array) and array.size}
    for name, array in list(arrays.items()):
        if array.dtype.names:
            del arrays[name]
            arrays |= {field: array[field] for field in array.dtype.names}
    return {name.rpartition("/")[2]: _plain(array) for name, array in arrays.items()}


def _plain(array: Any) -> Any:
    """The array in a type that a table can hold, without axes of length 1 after the first."""
    array = array.reshape(len(array), *(size for size in array.shape[1:] if size != 1))
    if array.dtype.kind == "S":
        return np.strings.decode(array, "utf-8", "replace")
    widened = array.dtype.kind == "f" and array.dtype.itemsize != 4
    return array.astype(np.float64 if widened else array.dtype.newbyteorder("="), order="F", copy=False)


def _holds_labels(name: str) -> bool:
    return bool(_OF_LABELS & set(name_words(name)))


def _spelled(labels: Any, classes: Any) -> Any:
    """Beside classes that are words, a label that is a number is its class's position."""
    coded = (
        classes.dtype.kind == "U"
        and labels.dtype.kind in "iu"
        and 0 <= labels.min() <= labels.max() < len(classes)
    )
    return classes[labels] if coded and not np.isin(labels.astype(str), classes).all() else labels


def _is_one_hot(name: str, array: Any) -> bool:
    named = array.ndim == 2 and _holds_labels(name)
    return bool(named and np.isin(array, (0, 1)).all() and (array.sum(axis=1) == 1).all())


def _are_probabilities(array: Any) -> bool:
    return (
        array.ndim == 2
        and array.shape[1] > 1
        and array.dtype.kind == "f"
        and adding_up(array[:1000]) is not None
    )


def _named_by_content(arrays: dict[str, Any]) -> dict[str, Any]:
    """Arrays without names, as probabilities and their labels if that is what they hold."""
    if not set(arrays) <= {"column", "arr_0", "arr_1"}:
        return arrays
    block, *labels = sorted(arrays.values(), key=lambda array: -array.ndim) or [np.empty(0)]
    if block.ndim == 2 and block.dtype.kind == "f" and not labels:
        for end in (-1, 0):
            whole = block[:, end].any() and not (block[:, end] % 1).any()
            if whole and _are_probabilities(rest := np.delete(block, end, axis=1)):
                return {"probs": rest, "labels": block[:, end].astype(np.int64)}
    return (
        dict(zip(("probs", "labels"), (block, *labels), strict=False))
        if _are_probabilities(block)
        else arrays
    )


def read_numpy(raw: bytes) -> Grid:
    """The arrays side by side: those with several columns first. A list of classes names the columns."""
    arrays = _load(raw)
    shapes = listing(f"{name} {array.shape}" for name, array in arrays.items()) or "no array"
    arrays = _named_by_content(arrays)
    arrays = {name: a.argmax(axis=1) if _is_one_hot(name, a) else a for name, a in arrays.items()}
    blocks = {name: array for name, array in arrays.items() if array.ndim > 1}
    lists = {name: array for name, array in arrays.items() if array.ndim == 1}
    rows, width = next(
        (array.shape[:2] for array in blocks.values()), (max(map(len, lists.values()), default=0), 0)
    )
    naming = [n for n, a in lists.items() if len(a) == width and (width != rows or n.startswith("class"))]
    headings = lists.pop(naming[0]) if len(naming) == 1 and len(blocks) == 1 else None
    if not rows or any(len(a) != rows or a.ndim > 2 for a in (*blocks.values(), *lists.values())):
        raise ValueError(
            f"The file holds {shapes}. It takes arrays with one row a case, as from "
            "np.savez('mine.npz', probs=probs, labels=labels), and may name the columns with classes=."
        )
    limits.check_shape(rows, len(lists) + sum(array.shape[1] for array in blocks.values()))
    frames = []
    for name, array in blocks.items():
        names = [f"{name}_{j}" for j in range(array.shape[1])]
        if headings is not None:
            names = [str(each) if name.upper() == "X" else f"{name}({each})" for each in headings]
        frames.append(pd.DataFrame(array, columns=names, copy=False))
    if headings is not None and "feature" not in naming[0] and _OF_CLASSES & set(name_words(naming[0])):
        lists |= {name: _spelled(array, headings) for name, array in lists.items() if _holds_labels(name)}
    last = sorted(lists, key=_holds_labels)
    return read_frame(
        pd.concat([*frames, pd.DataFrame({name: lists[name] for name in last})], axis=1), Dialect("NumPy")
    )
