"""A figure together with the values that change as β moves."""

import copy
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ndcore.arrays import Ints
from ndcore.plots.theme import Figure


@dataclass(frozen=True)
class Cells:
    """What a map's first trace tells under the pointer, which is too much to list at every stop.

    As (steps, height, width): ``enters`` is the stop at which a cell takes each step, and ``sets`` is the
    position of its answer in ``words`` from then on. As (ranks, height, width), ``likeliest`` and ``shares``
    are the positions of its first classes in ``names``, and of their probabilities in ``percents``.
    """

    enters: Ints
    sets: Ints
    words: list[str]
    likeliest: Ints
    shares: Ints
    names: list[str]
    percents: list[str]


@dataclass(frozen=True)
class Chart:
    """``moves`` maps a path in the figure, such as ``data.0.y``, to its value at each slider stop.

    ``width`` is the chart's share of its row. A ``zoom`` names the view: the visitor's zoom lasts while the
    name does. ``clicks`` reports where it is clicked. Narrower than ``least_pixels``, it scrolls sideways.
    """

    name: str
    figure: Figure
    moves: dict[str, Any] = field(default_factory=dict)
    cells: Cells | None = None
    width: float = 1
    zoom: str | None = None
    clicks: bool = False
    least_pixels: int = 0

    def at(self, stop: int) -> Figure:
        """The still figure at one stop."""
        values = {path: values[stop] for path, values in self.moves.items()}
        if self.cells:
            step = (self.cells.enters <= stop).sum(axis=0, keepdims=True) - 1
            sets = np.take_along_axis(self.cells.sets, step, axis=0)[0]
            values["data.0.text"] = np.asarray(self.cells.words)[sets]
        still = copy.deepcopy(self.figure)
        for path, value in values.items():
            *parents, last = (int(key) if key.isdigit() else key for key in path.split("."))
            holder: Any = still
            for key in parents:
                holder = holder[key]
            holder[last] = value
        return json.loads(to_json(still))


def _plain(value: Any) -> Any:
    """``value`` in JSON's types. NaN and ∞ become null, and arrays keep six digits of their range."""
    if isinstance(value, np.ndarray):
        if value.dtype.kind != "f":
            return value.tolist()
        finite = np.isfinite(value)
        extent = np.ptp(value[finite]) if finite.any() else 0
        short = value.astype(np.float64)
        short = short.round(5 - int(np.floor(np.log10(extent)))) if extent > 1e-200 else short
        return (
            short.tolist()
            if finite.all()
            else np.where(finite, short.astype(object), np.array(None)).tolist()
        )
    if isinstance(value, float | np.floating):
        return float(f"{value:.10g}") if np.isfinite(value) else None
    if isinstance(value, str):
        return value
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, Sequence):
        return [_plain(item) for item in value]
    if isinstance(value, np.generic):
        return value.item()
    return _plain(vars(value)) if hasattr(value, "__dataclass_fields__") else value


def to_json(value: Any) -> str:
    """Figures, charts or scenes as compact, strictly valid JSON."""
    return json.dumps(_plain(value), allow_nan=False, separators=(",", ":"))
