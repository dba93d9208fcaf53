"""Do the published results hold?"""

from collections import Counter
from collections.abc import Hashable
from functools import partial

import pandas as pd
import streamlit as st

from ndcore.data.catalog import CATALOG
from ndcore.learners.registry import estimate_seconds
from ndcore.scenes import paper
from ndcore.study.claims import VERDICTS, Claim, check_claims
from ndcore.study.markdown import KINDS, duel_table
from ndcore.study.published import TABLES
from ndcore.study.results import PAPER_LEARNERS, Results, stored_results
from pages.ui.charts.live import still
from pages.ui.jobs.waiting import background, start_again
from pages.ui.state.analysis import PageAnalysis
from pages.ui.state.cache import cached
from pages.ui.text import say, section, table

MARKS = {"supported": "✓", "partly supported": "≈", "not supported": "✗", "not tested": "–"}
TABS = ("The claims", "Tables 4–8", "Wins and tests", "Figure 2", "Figure 3", "A better learner", "Recompute")
SOURCE = "J. J. del Coz, J. Díez and A. Bahamonde, Learning Nondeterministic Classifiers, JMLR 10 (2009)."


def _claims(claims: list[Claim]) -> None:
    lines = [
        {
            "The paper says": c.statement,
            "Our run": f"{MARKS[c.verdict]} {c.verdict}",
            "Evidence": c.evidence,
            "The bar": c.bar,
        }
        for c in claims
    ]
    st.caption(VERDICTS)
    table(pd.DataFrame(lines))


def _tables(results: Results, key: Hashable) -> None:
    number = st.selectbox(
        "Table", TABLES, format_func=lambda n: f"Table {n}. {TABLES[n][2]}", label_visibility="collapsed"
    )
    lines, formats, notes = cached(("table", key, number), lambda: paper.beside_published(results, number))
    shown = {name: st.column_config.NumberColumn(format=spelled) for name, spelled in formats.items()}
    st.dataframe(lines, hide_index=True, height=460, placeholder="–", column_config=shown)
    for note in notes:
        say(note, "small")
    st.caption("Each score is ours, then the paper's, then the difference. Fβ is at β = 1.")


def _start(name: str) -> None:
    st.session_state.recompute = name
    start_again("paper")


def _recompute(results: Results) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox(
            "Data set to recompute", results.datasets, results.datasets.index("iris"), width=260
        )
        st.button("Recompute", on_click=_start, args=(name,))
    classes, rows, features = CATALOG[name].shape
    slow = sum(estimate_seconds(learner, rows, features, classes) for learner in PAPER_LEARNERS) > 3
    st.caption(
        "This runs the paper's whole protocol here, and puts the result in the "
        f"tables.{' It takes minutes.' * slow}"
    )


def _results() -> tuple[Results, Hashable]:
    """The stored run, with whatever this visitor has recomputed in its place."""
    fresh: dict[str, Results] = st.session_state.setdefault("recomputed", {})
    if name := st.session_state.get("recompute"):
        with section():
            call = ("ndcore.study.runner:recompute", (name,))
            fresh[name] = background("paper", ("recompute", name), f"Recomputing {name}", call, patience=0)
            say(paper.say_agreement(stored_results(), fresh[name]), "info")
    results = stored_results()
    for run in fresh.values():
        results = results.updated(run)
    return results, tuple(sorted(fresh))


def show(work: PageAnalysis) -> None:
    with st.container():
        results, key = _results()
    claims = cached(("claims", key), lambda: check_claims(results))
    verdicts = Counter(claim.verdict for claim in claims)
    say(
        f"We ran the paper's protocol on {len(results.datasets)} data sets. Of its {verdicts.total()} "
        f"claims, our run supports {verdicts['supported']} fully and {verdicts['partly supported']} in part.",
        "lead",
    )
    tabs = st.tabs(TABS, key="paper-tab", on_change="rerun")
    tab, title = next((tab, title) for tab, title in zip(tabs, TABS, strict=True) if tab.open)
    with tab:
        if title == "The claims":
            _claims(claims)
        elif title == "Tables 4–8":
            _tables(results, key)
        elif title == "Wins and tests":
            table(cached(("duels", key), lambda: duel_table(results)))
            st.caption(
                "On F1, with Wilcoxon's signed-rank test over the data sets. The paper's bar is p < 0.01."
            )
        elif title == "Figure 2":
            for kind, heading in KINDS.items():
                st.markdown(
                    f"**{heading}**: a lower Brier score means better probabilities, and gives better sets."
                )
                still(f"figure-2-{kind}", key, partial(paper.figure_2, results, kind), f"{heading}, β = 1")
        elif title == "Figure 3":
            for dataset in ("yeast", "vowel"):
                still(f"figure-3-{dataset}", key, partial(paper.figure_3, results, dataset), dataset)
        elif title == "A better learner":
            sentence, figures = cached(("blend", key), lambda: paper.blend_summary(results))
            say(sentence)
            table(figures)
        else:
            _recompute(results)
    versions = ", ".join(f"{package} {version}" for package, version in results.versions.items())
    say(f"{SOURCE} Stored results of “{results.command}”, with {versions}.", "small")
