"""The two classes that the Bands and Regions pages tell apart."""

from dataclasses import dataclass

import pandas as pd
import streamlit as st

from ndcore.data.dataset import Dataset
from ndcore.data.labels import encode_labels
from ndcore.data.toys import TOYS
from ndcore.data.views import closest_classes
from ndcore.plots.theme import GREY, class_colour
from pages.ui.panels.sidebar import data_shortcuts
from pages.ui.state.analysis import PageAnalysis
from pages.ui.state.cache import cached
from pages.ui.state.settings import bound, settings

REST = -1
_TOYS = {"gaussians": "Gaussians", "moons": "Moons", "xor": "XOR", "spirals": "Spirals", "blobs": "Blobs"}
_TOYS |= {"discs": "Discs", "ring": "Ring"}


@dataclass(frozen=True)
class Pair:
    """The columns of the two classes, with None for "all the rest"; and their names, − first."""

    minus: int | None
    plus: int
    names: tuple[str, str]

    @property
    def minus_name(self) -> str | None:
        return None if self.minus is None else self.names[0]

    @property
    def colours(self) -> list[str]:
        return [GREY if self.minus is None else class_colour(self.minus), class_colour(self.plus)]


def _closest(work: PageAnalysis) -> tuple[int, int]:
    content = work.data
    if isinstance(content, Dataset):
        return closest_classes(content.X, encode_labels(content.y)[1])
    return closest_classes(pd.DataFrame(content.proba), content.y)


def chosen_pair(work: PageAnalysis) -> Pair:
    """The visitor's two classes, or else two that look alike."""
    s, names = settings(), work.names
    minus, plus = (0, 1) if len(names) == 2 else cached(("pair", work.data_key), lambda: _closest(work))
    if s.plus is not None and s.plus < len(names):
        minus, plus = plus if s.plus == minus else minus, s.plus
    if len(names) > 2 and s.minus is not None and s.minus < len(names) and s.minus != plus:
        minus = s.minus
    if minus == REST:
        return Pair(None, plus, (f"not {names[plus]}", names[plus]))
    return Pair(minus, plus, (names[minus], names[plus]))


def pair_controls(work: PageAnalysis, pair: Pair) -> None:
    """Choose the two classes, where there is a choice to make."""
    names = dict(enumerate(work.names))
    if work.name in TOYS and len(names) == 2:
        return
    st.selectbox("Class +", names, format_func=names.__getitem__, width=170, **bound("plus", pair.plus))
    if len(names) > 2:
        others = {REST: "All the rest"} | {
            column: name for column, name in names.items() if column != pair.plus
        }
        minus = REST if pair.minus is None else pair.minus
        st.selectbox("Class −", others, format_func=others.__getitem__, width=170, **bound("minus", minus))


def toy_shortcuts(work: PageAnalysis) -> None:
    data_shortcuts("toy", _TOYS, work.name)


def truth_switch(work: PageAnalysis) -> None:
    if work.toy:
        meaning = "A toy's true probabilities are known, and so is the best possible (Bayes) boundary."
        st.toggle("Show the truth", help=meaning, **bound("truth"))
