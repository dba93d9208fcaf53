"""Which learner and rule should I use?"""

import streamlit as st

from ndcore.analysis.claims import say_provenance
from ndcore.scenes.compare import (
    BY_FOLDS,
    learner_charts,
    learner_summary,
    rule_scene,
    rule_summary,
    say_best,
    say_contest,
    with_credal,
)
from ndcore.sets.rules import RULES
from ndcore.study.rules import CREDAL_TITLE
from pages.ui.charts.live import still
from pages.ui.forms.need_form import rule_box
from pages.ui.forms.rare import offered
from pages.ui.jobs.job import Call
from pages.ui.jobs.waiting import background
from pages.ui.panels import contenders
from pages.ui.panels.decision import caveats, decision_chart
from pages.ui.state.analysis import PageAnalysis
from pages.ui.state.cache import cached
from pages.ui.state.lesson import bare, unanswered
from pages.ui.state.need import stated_need
from pages.ui.state.settings import bound, settings
from pages.ui.text import say, section, table

RECALIBRATE = (
    "Soften or sharpen each model's probabilities to match how often they come true, fitted on the other "
    "folds."
)


def _recalibrated(works: dict[str, PageAnalysis]) -> dict[str, PageAnalysis]:
    repaired = {}
    for position, (name, work) in enumerate(works.items()):
        key, slot = ("recalibrated", work.post_key), f"recalibrate-{position}"
        with section():
            post = background(
                slot, key, "Recalibrating", ("ndcore.study.calibration:recalibrate", (work.post,))
            )
            repaired[name] = work.about(post, key, slot, sample=None, merge=(), grouped=True)
    return repaired


def _learners(work: PageAnalysis) -> None:
    s = settings()
    if work.table_left_out:
        st.info("Other learners need the table, which was left out when this analysis was saved.")
    plain = contenders.learners(work) if work.trains else contenders.files(work)
    if not unanswered():
        st.toggle("Recalibrate the probabilities", help=RECALIBRATE, **bound("recalibrate"))
    with st.container():
        works = _recalibrated(plain) if s.recalibrate else plain
    if not works:
        return
    key = tuple((name, rival.post_key) for name, rival in works.items())
    posts, first = {name: rival.post for name, rival in works.items()}, next(iter(plain.values()))
    caveats(first)
    caption = work.title + ", recalibrated" * s.recalibrate
    if not bare():
        say(cached(("best", key), lambda: say_best(posts)), "lead")
    still("learners", key, lambda: learner_charts(posts), caption)
    if bare():
        return
    summary = ("summary", key, work.specification)
    table(cached(summary, lambda: learner_summary(works, plain if s.recalibrate else None)))
    basis = "meets your need in its own way" if work.specification.need else "answers with your β"
    say(
        f"In the table each model {basis}. The lead's range is a 95% interval. {say_provenance(first)}",
        "small",
    )


def _rules(work: PageAnalysis) -> None:
    s, post, decision = settings(), work.post, work.decision
    titles = {name: rule.title for name, rule in RULES.items() if name != "fbeta"}
    titles |= {"credal": f"{CREDAL_TITLE} (another model)"} if work.trains else {}
    chosen = [name for name in titles if name in (*s.rules, work.specification.rule)]
    shown = bound("rules", chosen)
    st.pills(
        "Beside Fβ", offered(titles, chosen), selection_mode="multi", format_func=titles.__getitem__, **shown
    )
    caveats(work)
    # Without a need in force it is the one that stands on the Choose page, with no rows kept aside for it.
    needing = work if work.specification.need else work.revised(need=stated_need(s, work.names)["need"])
    contest, credal = needing.compare_rules(name for name in chosen if name in RULES), None
    if "credal" in chosen:
        call: Call = ("ndcore.study.credal:credal_sets", (work.table.X, work.table.y, post))
        credal = background("credal", ("credal", work.post_key), "Training the credal classifier", call)
    rules = {name: each.rule for name, each in contest.decisions.items()} | {
        "fbeta": needing.revised(beta=1).rule
    }
    curves = {}
    for name, rule in rules.items():
        call = ("ndcore.study.rules:rule_curve", (post, rule))
        curves[name] = background(
            f"curve-{name}", ("curve", work.post_key, rule), "Sweeping the rules", call, 5
        )
    say(f"Every rule is set to your need, which you can change on Choose β: “{contest.need}”", "small")
    say(say_contest(contest), "lead")
    lines = with_credal(contest.table, post, credal)
    key = (work.post_key, contest.need, tuple(rules.values()), credal is not None)
    decision_chart("rules", work, key, lambda: rule_scene(post, decision, curves, lines, work.ladder))
    table(rule_summary(contest, lines, s.rare))
    rule_box(work)
    meanings = [f"{RULES[name].title}: {RULES[name].description}" for name in chosen if name in RULES]
    say(
        " ".join([*meanings, BY_FOLDS]),
        "small",
    )
    say(say_provenance(work), "small")


def show(work: PageAnalysis) -> None:
    if settings().lesson and bare():
        _learners(work)
        return
    learners, rules = st.tabs(
        ["Learners" if work.trains else "Models", "Rules"], key="compare-tab", on_change="rerun"
    )
    if learners.open:
        with learners:
            _learners(work)
    if rules.open:
        with rules:
            _rules(work)
