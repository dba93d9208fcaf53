"""What each column of an upload is for, with a way to change it."""

from collections.abc import Callable, Sequence
from contextlib import suppress

import streamlit as st

from ndcore.data.reading.dataset import default_target
from ndcore.data.reading.features import unhelpful, unusable
from ndcore.data.reading.options import Kind
from ndcore.data.reading.table import Table
from ndcore.posteriors.reading import FilePosteriors
from ndcore.posteriors.reading_scale import SCALES
from pages.ui.forms.questions import Store, pick
from pages.ui.state.settings import showing
from pages.ui.state.upload import Upload
from pages.ui.text import say

_YES_NO = {None: "Ask if it occurs", True: "Yes", False: "No"}


def _target(upload: Upload, table: Table) -> str | None:
    if upload.result and upload.result.report:
        return upload.result.report.named("target")[0]
    if upload.options.target is not None:
        return str(upload.options.target)
    return None if upload.probabilities else default_target(table)


def _several(
    label: str, key: str, options: Sequence[str], value: Sequence[str], store: Callable[[list[str]], None]
) -> None:
    offered = set(options)
    st.multiselect(
        label, options, placeholder="None", **showing(key, [v for v in value if v in offered], store)
    )


def _features(upload: Upload, table: Table, free: list[str], store: Store) -> None:
    options, report = upload.options, upload.result.report if upload.result else None
    if report:
        used = set(report.named("feature"))
    elif options.features is not None:
        used = set(map(str, options.features))
    else:
        used = {c.name for c in table.columns if not (unusable(c) or unhelpful(table, c, slice(None)))}

    def leave_out(names: list[str]) -> None:
        store(features=[name for name in free if name not in set(names)])

    _several("Columns left out", "left-out", free, [name for name in free if name not in used], leave_out)
    kinds = dict(options.kinds or ())

    def declare(kind: Kind) -> Callable[[list[str]], None]:
        return lambda names: store(
            kinds={n: k for n, k in kinds.items() if k != kind} | dict.fromkeys(names, kind)
        )

    with st.container(horizontal=True):
        labels: dict[Kind, str] = {"words": "Read as categories", "number": "Read as numbers"}
        for kind, label in labels.items():
            _several(
                label,
                f"kind-{kind}",
                table.names,
                [str(n) for n, k in kinds.items() if k == kind],
                declare(kind),
            )


def _match(upload: Upload, table: Table, target: str | None, free: list[str], store: Store) -> None:
    result = upload.result if isinstance(upload.result, FilePosteriors) else None
    match = dict(result.report.match if result else upload.options.match or ())
    classes = result.names if result else []
    with suppress(ValueError):
        classes = classes or list(table.find(target or "", "target").words.levels)[:1000]

    def assign(label: str, column: str) -> None:
        """Give ``column`` to ``label``. A class that had it takes the other's old column."""
        old = next((name for name, own in match.items() if own == label), None)
        rest = {name: own for name, own in match.items() if name not in (old, column)}
        swapped = {old: match[column]} if old and column in match else {}
        store(match=rest | swapped | {column: label})

    with st.container(horizontal=True):
        label = st.selectbox("The class", classes, key=f"match-{upload.file.digest}-{target}")
        column = next((name for name, own in match.items() if own == label), None)
        columns = {name: name for name in free}
        pick(
            "has its probability in",
            "match",
            columns,
            column,
            lambda name: assign(str(label), name),
            disabled=not classes,
        )
        pick(
            "The columns hold",
            "scale",
            SCALES,
            result.report.scale if result else upload.options.scale,
            lambda s: store(scale=s),
        )


def _order(upload: Upload, store: Store) -> None:
    report = upload.result.report if upload.result else None
    classes = list(map(str, report.class_counts) if report else upload.options.order or ())
    ordered = bool(upload.options.order or (upload.result and upload.result.ordered))
    if len(classes) < 3:
        return
    meaning = "Such as low, medium, high. Answers can then be intervals."
    st.toggle(
        "The classes have an order",
        help=meaning,
        **showing("ordered", ordered, lambda on: store(order=classes if on else None)),
    )
    if not ordered:
        return
    say(f"From lowest to highest: {' < '.join(classes)}")
    key = f"order-{upload.file.digest}-{hash(tuple(classes))}"

    def reorder() -> None:
        if len(st.session_state[key]) == len(classes):
            store(order=st.session_state[key])

    st.multiselect("To change it, pick every class, from the lowest", classes, key=key, on_change=reorder)


def reading_form(upload: Upload, table: Table, store: Store) -> None:
    options, target = upload.options, _target(upload, table)
    columns = {name: name for name in table.names}
    free = [name for name in table.names if name not in (target, options.group)]
    with st.container(horizontal=True):
        pick("The column of true classes", "target", columns, target, lambda name: store(target=name))
        groups = {None: "None"} | {name: name for name in table.names if name != target}
        meaning = "Such as the patient. Rows of one group are never split between training and testing."
        pick("Group column", "group", groups, options.group, lambda name: store(group=name), help=meaning)
    if upload.probabilities:
        _match(upload, table, target, free, store)
    else:
        _features(upload, table, free, store)
    _order(upload, store)
    if options.merge_case is not None or options.na_is_class is not None:
        with st.container(horizontal=True):
            case = "Labels that differ only by letter case are one"
            pick(case, "merge-case", _YES_NO, options.merge_case, lambda on: store(merge_case=on))
            pick(
                "The label NA is a class",
                "na",
                _YES_NO,
                options.na_is_class,
                lambda on: store(na_is_class=on),
            )
