"""The pages, the commands, the report, the script and the library give one decision and the same numbers."""

import html
import io
from urllib.parse import urlencode

import numpy as np
import pandas as pd
import pytest

import ndcore as nd
from ndcore.cli import main
from ndcore.posteriors.reading import sample_probabilities
from ndcore.scoring.percent import percent

DATA = ("vehicle", "vowel", "wine_quality", "car", "breast_cancer", "glass", "clinic file", "model file")
NEEDS = ("beta", "floors", "recall", "protect", "guarantee", "size", "share", "cost", "score")
FURTHER = ("targets", "misses", "raps", "lac", "saps")


def clinic_file():
    """Patients with several visits each, a category, missing values, copies and classes numbered past 9."""
    rng = np.random.default_rng(0)
    patient = rng.integers(150, size=600)
    grade = patient % 4
    table = pd.DataFrame(
        {
            "patient": [f"p{number}" for number in patient],
            "marker": (grade + rng.normal(size=150)[patient] / 2 + rng.normal(size=600)).round(5),
            "pulse": np.where(rng.random(600) < 0.1, np.nan, rng.normal(grade, 2).round(5)),
            "ward": np.array(["east", "west", "north"])[(grade + rng.integers(2, size=600)) % 3],
            "grade": np.array([1, 2, 3, 10])[grade],
        }
    )
    return pd.concat([table, table[:20]]).to_csv(index=False).encode()


class Case:
    """One drawn piece of work, as the arguments of ``analyse``, as a link and as flags."""

    def __init__(self, seed, folder):
        self.rng = np.random.default_rng(seed)
        self.asked, self.link, self.flags, self.upload = {}, {}, [], {}
        self._load(DATA[seed % len(DATA)], folder)
        self._shape()
        if seed >= 72 and self.sometimes():
            self.add({"max_size": 2}, {"max_size": 2}, "--max-size", 2)
        self._need(
            FURTHER[seed % len(FURTHER)] if seed >= 72 else NEEDS[seed % len(NEEDS)],
            nd.analyse(self.data, **self.asked).names,
        )
        self.work = nd.analyse(self.data, **self.asked)

    def add(self, asked, link, *flags):
        self.asked |= asked
        self.link |= link
        self.flags += map(str, flags)

    def sometimes(self):
        return self.rng.random() < 0.4

    def _load(self, name, folder):
        if name == "clinic file":
            reading = {"group": "patient", "order": ["1", "2", "3", "10"]}
            (folder / "mine.csv").write_bytes(raw := clinic_file())
            self.data, self.upload = nd.read_dataset(raw, **reading), {"upload": raw, **reading}
            self.add({}, {}, "mine.csv", "--group", "patient", "--order", "1,2,3,10")
        elif name == "model file":
            (folder / "mine.csv").write_bytes(raw := sample_probabilities())
            self.data, self.upload = nd.read_posteriors(raw), {"upload": raw, "held_out": "unseen"}
            self.add({"held_out": "unseen"}, {}, "mine.csv", "--held-out")
        else:
            self.data = nd.load_dataset(name)
            self.add({}, {"dataset": name}, name)
        self.new = self.data.X[:25] if name != "model file" else pd.read_csv(folder / "mine.csv")[:25]
        self.new.to_csv(folder / "new.csv", index=False)

    def _shape(self):
        learner = str(self.rng.choice(["logistic", "nb", "forest"], p=[0.6, 0.3, 0.1]))
        for name, value in [("learner", learner), ("folds", 4), ("repeats", 2), ("seed", 7), ("sample", 400)]:
            quicker = learner == "forest" and name in ("folds", "sample")
            if name == "learner" or quicker or self.sometimes():
                self.add({name: value}, {name: value}, f"--{name}", value)
        if self.data.groups is not None and self.sometimes():
            self.add({"grouped": False}, {"grouped": 0}, "--no-grouped")
        if len(names := self.data.names) > 3 and self.sometimes():
            self.add({"merge": names[1:3]}, {"merge": "1,2"}, "--merge", ",".join(names[1:3]))
        if self.data.ordered and self.rng.random() < 0.6:
            self.add({"ordinal": True}, {"intervals": 1}, "--intervals")

    def _need(self, kind, names):
        def follow(need, link, *flags):
            self.add({"need": need}, {"follow": 1, **link}, *flags)

        if kind in FURTHER[1:] and self.asked.pop("ordinal", None):
            del self.link["intervals"], self.flags[self.flags.index("--intervals")]
        if kind in FURTHER[2:]:
            self.add({"rule": kind}, {"rule": kind}, "--rule", kind)
        if kind == "floors" and "ordinal" not in self.asked:
            floors = ",".join("3" if column == 1 else "0" for column in range(len(names)))
            self.add({"floors": {names[1]: 3}}, {"floors": floors}, "--floors", f"{names[1]}=3")
        if kind in ("beta", "floors"):
            self.add({"beta": 1.37}, {"beta": 1.37}, "--beta", 1.37)
        elif kind == "targets":
            need, link = (
                nd.RecallNeed(0.9, classes={names[1]: 0.97}),
                {"recall": 90, "protect": 1, "targets": 97},
            )
            follow(need, link, "--recall", 0.9, "--targets", f"{names[1]}=0.97")
        elif kind == "misses" and len(names) > 2:
            costs, link = (
                dict.fromkeys(names, 200) | {names[1]: 900},
                {"need": "cost", "priced": 1, "misses": 900},
            )
            flag = ",".join(f"{name}={cost}" for name, cost in costs.items())
            follow(nd.MissCostNeed(costs, 30), link, "--miss-costs", flag, "--extra", 30)
        elif kind == "size":
            follow(nd.SizeNeed(1.3), {"need": "budget", "classes": 1.3}, "--size", 1.3)
        elif kind == "share":
            follow(nd.ShareNeed(0.2), {"need": "budget", "budget": "share"}, "--share", 0.2)
        elif kind == "score":
            follow(nd.ScoreNeed("u80"), {"need": "score", "score": "u80"}, "--score", "u80")
        elif kind == "cost" and len(names) > 2:
            follow(nd.CostNeed(200, 30), {"need": "cost"}, "--costs", "200,30")
        elif kind == "cost":
            need, link = nd.TwoCostNeed(names[1], 1000, 50, 30), {"need": "cost", "wrong": 1000, "alarm": 50}
            follow(need, link, "--costs", "1000,50,30", "--detect", names[1])
        else:
            protect = names[1:2] if kind == "protect" or self.sometimes() else []
            confidence = 0.8 if self.sometimes() else None
            follow(nd.RecallNeed(0.9, confidence, protect), {"recall": 90}, "--recall", 0.9)
            if protect:
                self.add({}, {"protect": 1}, "--protect", names[1])
            if confidence:
                self.add({}, {"confidence": 80}, "--confidence", 0.8)
            if kind == "guarantee":
                self.add({"guarantee": True}, {"guarantee": 1}, "--guarantee")


def as_shown(scores):
    return {name: percent(scores[name]) for name in ("recall", "precision", "f1")} | {
        "size": f"{scores['size']:.2f}"
    }


@pytest.mark.parametrize("seed", range(92))
def test_every_interface_gives_the_same_decision_and_numbers(seed, tab, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    case = Case(seed, tmp_path)
    work, answers = case.work, case.work.predict(case.new)
    decision = work.decision
    figures = as_shown(nd.score_sets(decision.sets(work.post.proba), work.post.y))

    # The pages
    tab.open(f"/?{urlencode(case.link)}", **case.upload)
    assert tab.shown("explore").items() >= figures.items()
    assert float(tab.charts["explore"]["value"]) == decision.beta
    assert tab.go("compare", **{"compare-tab": "Rules"}).shown("rules").items() >= figures.items()
    if len(work.names) == 2 and decision.has_edges:
        assert tab.go("bands").shown("bands").items() >= figures.items()
    assert f"Answers use {decision}." in tab.go("predict").text
    assert (f"“{answers['answer'].iloc[0]}”" if answers["size"].iloc[0] else "is empty") in tab.shown(
        "typed"
    )["sentence"]
    assert tab.go("choose", **{"choose-tab": "Save and download"}).shown("choice").items() >= figures.items()

    # What they hand out
    held_out = pd.read_csv(io.BytesIO(tab.files["Every row's answer (CSV)"]()))
    np.testing.assert_array_equal(held_out.filter(like="in("), work.sets)
    report = html.unescape(tab.files["Report (HTML)"]())
    assert all(f"<td>{figures[name]}</td></tr>" in report for name in ("recall", "size"))
    assert f'data-testid="decision">{decision}<' in report
    exec(tab.files["Python script"](), script := {})
    assert (script["decision"], script["scores"]) == (decision, work.scores)
    pd.testing.assert_frame_equal(script["work"].predict(case.new), answers)

    # The commands
    capsys.readouterr()
    assert main(["choose", *case.flags]) == 0
    chosen = capsys.readouterr().out
    assert f"Answers use {decision}." in chosen
    assert f"Recall: {figures['recall']}\n" in chosen
    assert f"Classes per answer: {figures['size']}\n" in chosen
    if work.choice:
        interval = f"{figures['recall']} of answers ({percent(work.choice.recall.low)} to "
        assert all(interval in text for text in (tab.text, report, chosen))
    assert main(["predict", case.flags[0], "new.csv", *case.flags[1:]]) == 0
    printed = pd.read_csv(io.StringIO(capsys.readouterr().out))
    np.testing.assert_array_equal(printed.filter(like="in("), answers.filter(like="in("))
    np.testing.assert_allclose(printed.filter(like="p("), answers.filter(like="p("), atol=2e-6)

    # The saved file
    saved = nd.load(tab.files["Save the analysis"]())
    assert (saved.decision, saved.specification.need) == (decision, work.specification.need)
    assert tab.open("/", upload=tab.files["Save the analysis"]()).shown("explore").items() >= figures.items()
