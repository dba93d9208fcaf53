"""Which learner and rule should I use?"""

import streamlit as st

from ndcore.plots.comparison import reliability_chart, small_multiples
from ndcore.scenes.compare import learner_summary, rule_scene, rule_summary, say_best
from ndcore.scoring.sweep import sweep
from ndcore.sets.rules import RULES
from ndcore.study.calibration import reliability
from ndcore.study.rules import CREDAL_TITLE
from pages.ui.charts.live import live, still
from pages.ui.jobs.pool import Call
from pages.ui.jobs.waiting import background
from pages.ui.panels import contenders
from pages.ui.state.cache import cached
from pages.ui.state.decision import decision_in_force, for_slider
from pages.ui.state.settings import bound, settings
from pages.ui.state.source import Source
from pages.ui.state.training import HeldOut, caveats, held_out, provenance
from pages.ui.text import say, section, table

RECALIBRATE = (
    "Soften or sharpen each model's probabilities to match how often they come true, fitted on the other "
    "folds."
)


def _recalibrated(models: dict[str, HeldOut]) -> dict[str, HeldOut]:
    repaired = {}
    for position, (name, held) in enumerate(models.items()):
        key = ("recalibrated", held.key)
        call = ("ndcore.study.calibration:recalibrate", (held.post,))
        with section():
            repaired[name] = HeldOut(key, background(f"recalibrate-{position}", key, "Recalibrating", call))
    return repaired


def _learners(source: Source) -> None:
    s = settings()
    plain = contenders.learners(source) if source.recipe.trains else contenders.files(source)
    st.toggle("Recalibrate the probabilities", help=RECALIBRATE, **bound("recalibrate"))
    with st.container():
        models = _recalibrated(plain) if s.recalibrate else plain
    if not models:
        return
    key = tuple((name, held.key) for name, held in models.items())
    posts = {name: held.post for name, held in models.items()}
    caveats(source, first := next(iter(posts.values())))
    say(cached(("best", key), lambda: say_best(posts)), "lead")
    still("multiples", key, lambda: small_multiples({name: sweep(p.proba, p.y) for name, p in posts.items()}))
    before = {name: plain[name].post for name in posts} if s.recalibrate else None
    table(cached(("summary", key), lambda: learner_summary(posts, before)))
    still(
        "reliability", key, lambda: [reliability_chart({name: reliability(p) for name, p in posts.items()})]
    )
    say(
        f"The table is at β = 1, and the range of the lead is a 95% interval. {provenance(source, first)}",
        "small",
    )


def _rules(source: Source) -> None:
    call: Call
    s, held = settings(), held_out(source)
    titles = {name: rule.title for name, rule in RULES.items() if name != "fbeta"}
    titles |= {"credal": CREDAL_TITLE} if source.recipe.trains else {}
    chosen = [name for name in titles if name in s.rules]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.pills(
            "Beside Fβ",
            titles,
            selection_mode="multi",
            format_func=titles.__getitem__,
            **bound("rules", chosen),
        )
        if {"lac", "aps"} & set(chosen):
            st.number_input(
                "Their wanted recall (%)", 1.0, 100.0, step=1.0, format="%g", width=170, **bound("coverage")
            )
        if "top" in chosen:
            st.number_input("Their r", 1, 1000, width=140, **bound("top"))
    caveats(source, held.post)
    decision, credal = decision_in_force(source), None
    if "credal" in chosen:
        data = source.table(CREDAL_TITLE)
        call = ("ndcore.study.credal:credal_sets", (data.X, data.y, held.post))
        credal = background("credal", ("credal", held.key), "Training the credal classifier", call)
    nested = ["fbeta", *(name for name in chosen if name != "credal")]
    arguments = (tuple(nested), decision.beta, round(s.coverage / 100, 8), s.top)
    key = ("rules", held.key, *arguments, credal is not None)
    call = ("ndcore.study.rules:rule_table", (held.post, *arguments, credal))
    scored = background("rules", key, "Scoring the rules", call, patience=5)
    curves = {}
    for rule in nested[1:]:
        call = ("ndcore.study.rules:rule_curve", (held.post, rule))
        curves[rule] = background(
            f"curve-{rule}", ("curve", held.key, rule), "Sweeping the rules", call, patience=5
        )
    note = "Rules are compared on plain sets, without floors or intervals." * bool(
        decision.floors or decision.ordinal
    )
    live("rules", key, lambda: rule_scene(held.post, for_slider(decision).beta, curves, scored), note)
    table(rule_summary(scored))
    meanings = [f"{RULES[name].title}: {RULES[name].description}" for name in nested[1:]]
    say(" ".join([*meanings, "Whatever is tuned or calibrated is scored on the other folds."]), "small")
    say(provenance(source, held.post), "small")


def show(source: Source) -> None:
    learners, rules = st.tabs(
        ["Learners" if source.recipe.trains else "Models", "Rules"], key="compare-tab", on_change="rerun"
    )
    if learners.open:
        with learners:
            _learners(source)
    if rules.open:
        with rules:
            _rules(source)
