"""Text that may hold users' words. Streamlit's labels and alerts read Markdown, so those never get any."""

import html
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Literal

import pandas as pd
import streamlit as st

from ndcore.scenes.scene import SCORES
from pages.ui.jobs.waiting import Unready

Tone = Literal["lead", "plain", "small", "good", "info", "warning", "error"]
_MEANINGS = dict(SCORES.values())


def say(text: str, tone: Tone = "plain") -> None:
    """Show ``text`` exactly as it is."""
    role = ' role="alert"' if tone in ("warning", "error") else ""
    st.html(f'<p class="nd-{tone}"{role}>{html.escape(text)}</p>')


def plain_label(name: str) -> str:
    """A name's letters and digits, for a widget's hidden label, which would be read as Markdown."""
    return " ".join("".join(c if c.isalnum() else " " for c in name).split()) or "Unnamed"


def table(frame: pd.DataFrame, scrolls: bool = False) -> None:
    """Show a small table exactly as it is. A score's heading explains it, and long tables may scroll."""
    head = "".join(
        f'<th title="{html.escape(_MEANINGS[name])}">{name}</th>'
        if name in _MEANINGS
        else f"<th>{html.escape(str(name))}</th>"
        for name in frame.columns
    )
    lines = ("".join(f"<td>{_cell(value)}</td>" for value in line) for line in frame.to_numpy(dtype=object))
    body = "".join(f"<tr>{line}</tr>" for line in lines)
    kind = "nd-table nd-scrolls" if scrolls else "nd-table"
    st.html(
        f'<div class="{kind}" '
        f'tabindex="0"><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>'
    )


def data_frame(
    frame: pd.DataFrame,
    height: int,
    widths: Mapping[str, int] | None = None,
    key: str | None = None,
    on_pick: Callable[[int], None] | None = None,
) -> int | None:
    """Show a long table, which can be sorted. ``widths`` are in pixels.

    With a ``key``, a click picks a row. Its position is then given back, and told to ``on_pick``.
    """
    mixed = [name for name, dtype in frame.dtypes.items() if dtype == "object"]
    shown = frame.astype(dict.fromkeys(mixed, "str"))
    config = {name: st.column_config.Column(width=width) for name, width in (widths or {}).items()}

    def picked() -> int | None:
        cells = st.session_state[key].selection.cells if key else []
        return cells[0][0] if cells and cells[0][0] < len(frame) else None

    def tell() -> None:
        if on_pick and (row := picked()) is not None:
            on_pick(row)

    picking: dict[str, Any] = {"key": key, "on_select": tell, "selection_mode": "single-cell"} if key else {}
    height = min(38 + 35 * len(frame), height)
    st.dataframe(shown, hide_index=True, height=height, placeholder="", column_config=config, **picking)
    return picked()


def _cell(value: object) -> str:
    if pd.isna(value):
        return ""
    return f"{value:.10g}" if isinstance(value, float) else html.escape(str(value))


@contextmanager
def section() -> Iterator[None]:
    """A part of a page that may fail or wait without holding up the rest."""
    try:
        yield
    except ValueError as error:
        say(str(error), "error")
    except Unready:
        pass
