"""A short Python program that repeats an analysis."""

from dataclasses import fields
from typing import Any

import numpy as np

from ndcore.analysis.work import Analysis
from ndcore.choosing.needs import Need
from ndcore.data.splitters import is_splitter

# Written out even at their defaults, so that the script says how the numbers came about.
_TRAINING = ("learner", "folds", "repeats", "seed")
_PRINTING = """
decision, scores = work.decision, work.scores
print(f"Answers use {decision}.")
for name in ("recall", "precision", "f1"):
    print(f"{name} {scores[name]:.1%}")
print(f"size {scores['size']:.2f}")
"""
_INTERVALS = """
recall, size = work.choice.recall, work.choice.size
print(f"expected recall {recall.value:.1%} ({recall.low:.1%} to {recall.high:.1%})")
print(f"expected size {size.value:.2f} ({size.low:.2f} to {size.high:.2f})")
"""


def _literal(value: Any) -> str:
    if isinstance(value, Need):
        return f"nd.{type(value).__name__}({', '.join(_keywords(vars(value)))})"
    if (
        isinstance(value, tuple)
        and value
        and all(isinstance(each, tuple) and isinstance(each[-1], float) for each in value)
    ):
        return f"{{{', '.join(f'{name!r}: {_literal(number)}' for name, number in value)}}}"
    if isinstance(value, tuple):
        return f"({', '.join(map(_literal, value))}{',' * (len(value) == 1)})"
    value = value.item() if isinstance(value, np.generic) else value
    return 'float("inf")' if value == float("inf") else repr(value)


def _keywords(values: dict[str, Any]) -> list[str]:
    written = {name: _literal(value) for name, value in values.items()}
    return [f"{name}={text}" for name, text in written.items() if text not in ("None", "()")]


def write_script(work: Analysis) -> str:
    """The program. Users' text appears in it only inside string literals."""
    origin, spec = work.origin, work.specification
    lines = ["import ndcore as nd", ""]
    ending = _PRINTING + _INTERVALS * bool(spec.need) + "\n# To answer new cases: work.predict('new.csv')\n"
    if origin and work.stored:
        saved = vars(work.stored.specification)
        changes = [f"{name}={_literal(value)}" for name, value in vars(spec).items() if value != saved[name]]
        revised = f".revised({', '.join(changes)})" * bool(changes)
        return "\n".join(
            [
                *lines,
                "# Run this in the folder that holds your file.",
                f"work = nd.load({origin.name!r}){revised}",
                ending,
            ]
        )
    if is_splitter(spec.folds):
        lines.insert(
            1, f"from {type(spec.folds).__module__.partition('._')[0]} import {type(spec.folds).__name__}"
        )
    if origin is None:
        lines.append("data = ...  # Your Dataset or Posteriors")
    else:
        lines += ["# Run this in the folder that holds your file."] * origin.loader.startswith("read")
        lines.append(
            f"data = nd.{origin.loader}({', '.join([repr(origin.name), *_keywords(origin.options)])})"
        )
    asked = {
        field.name: value
        for field in fields(spec)
        if (value := getattr(spec, field.name)) != field.default or (work.trains and field.name in _TRAINING)
    }
    lines += ["work = nd.analyse(", *(f"    {word}," for word in ["data", *_keywords(asked)]), ")"]
    return "\n".join([*lines, ending])
