"""Recall by a column, weak spots, tests elsewhere and splitters."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import model_selection as splitting

import ndcore as nd
from benchmarks.subgroups import WEAK, false_alarm, is_found
from ndcore.analysis.claims import say_provenance
from ndcore.cli import main
from ndcore.export.script import write_script
from ndcore.scenes.subgroups import by_scene


def wards(n=1200):
    """At the site C, the marker says nothing. The site and the day are not learned from."""
    rng = np.random.default_rng(0)
    y, site = rng.integers(3, size=n), rng.choice(list("ABC"), n)
    table = {
        "marker": np.where(site == "C", rng.integers(3, size=n), y) + rng.normal(0, 0.3, n),
        "age": np.where(rng.random(n) < 0.1, np.nan, rng.integers(20, 90, n)),
        "site": site,
        "day": (pd.Timestamp("2026-01-01") + pd.to_timedelta(rng.integers(300, size=n), "D")).strftime(
            "%d.%m.%Y"
        ),
        "grade": np.array(["low", "mid", "high"])[y],
    }
    return pd.DataFrame(table).round(4)


TABLE = wards()
DATA = nd.read_dataset(
    TABLE.to_csv(index=False).encode(), "grade", roles={"site": "left out", "day": "left out"}
)
WORK = nd.analyse(DATA, need=nd.RecallNeed(0.85), folds=5)


def test_recall_by_a_column_equals_a_plain_count_with_wilsons_interval():
    answers, found = WORK.answers(), WORK.by("site")
    plain = answers.groupby("site").agg(rows=("hit", "size"), recall=("hit", "mean"), size=("size", "mean"))
    pd.testing.assert_frame_equal(found[["rows", "recall", "size"]], plain, check_index_type=False)
    peer = stats.binomtest(answers.query("site == 'C'").hit.sum(), plain.rows["C"]).proportion_ci(
        method="wilson"
    )
    assert found.loc["C", ["low", "high"]].tolist() == pytest.approx(list(peer))
    within = WORK.by("site", by_class=True)["recall"]
    assert within.to_dict() == pytest.approx(answers.groupby(["site", "true_class"]).hit.mean().to_dict())


def test_numbers_come_in_quarters_dates_in_periods_and_gaps_apart():
    assert list(WORK.by("day").index) == [f"2026-{month:02}" for month in range(1, 11)]
    ages = WORK.by("age")["rows"]
    first = float(ages.index[0].removeprefix("up to "))
    assert (len(ages), ages.iloc[0], ages["(missing)"]) == (
        5,
        (TABLE.age <= first).sum(),
        TABLE.age.isna().sum(),
    )
    with pytest.raises(ValueError, match=r"no column named 'ward'.*'site'"):
        WORK.by("ward")


def test_repeats_and_groups_do_not_narrow_the_intervals():
    once, twice = (WORK.revised(repeats=r).by("site") for r in (1, 2))
    assert (twice.rows == once.rows).all()
    np.testing.assert_allclose(twice.high - twice.low, once.high - once.low, rtol=0.15)
    copies = pd.concat([TABLE.assign(patient=np.arange(1200))[:400]] * 4, ignore_index=True)
    data = nd.Dataset(copies[["marker", "site"]], copies.grade, copies.patient)
    found = nd.analyse(data, beta=0).by("site").loc["C"]
    assert found.high - found.low > 1.9 * 2 * 1.96 * np.sqrt(found.recall * (1 - found.recall) / found.rows)


def test_the_chart_has_the_tables_figures_at_each_beta():
    scene = by_scene(WORK.revised(beta=1), "site", 1)
    for stop in (0, 40):
        table = WORK.revised(beta=stop / 20).by("site", by_class=True).xs(WORK.names[1], level=1)
        drawn = scene.charts[0].at(stop)["data"]
        assert drawn[2]["x"] == pytest.approx(table.recall.tolist(), abs=1e-5)
        assert drawn[1]["x"][::3] == pytest.approx(table.low.tolist(), abs=1e-5)


def test_a_weak_spot_is_named_with_its_rows_and_the_target_never_is():
    spot = WORK.weak_spots().iloc[0]
    assert spot["where"] == "site is C"
    assert spot["lines"].tolist() == (np.flatnonzero(TABLE.site == "C") + 2).tolist()
    vehicle = nd.load_dataset("vehicle")
    disguised = nd.Dataset(
        vehicle.X, vehicle.y, carried=pd.DataFrame({"kind": vehicle.y.astype(str).str.upper()})
    )
    assert not nd.analyse(disguised, beta=0).weak_spots()["where"].str.contains("kind").any()


@pytest.mark.parametrize("knobs", [{}, {"group_size": 20}])
def test_weak_spots_do_not_cry_wolf(knobs):
    assert sum(false_alarm(seed, 0.9, 1000, **knobs) for seed in range(100)) <= 5


@pytest.mark.parametrize("kind", WEAK)
def test_a_quarter_that_is_ten_points_lower_is_found(kind):
    assert sum(is_found(seed, 0.95, kind) for seed in range(30)) >= 27


def test_each_site_is_tested_by_work_that_never_saw_it():
    found, others = WORK.elsewhere("site"), (TABLE.site != "C").to_numpy()
    alone = nd.analyse(nd.Dataset(DATA.X[others], DATA.y[others]), need=nd.RecallNeed(0.85), folds=5)
    sets = alone.decision.sets(alone.probabilities(DATA.X[~others]))
    assert found.recall["C"] == nd.score_sets(sets, DATA.y[~others], alone.names)["recall"] < 0.5
    assert found.usual.tolist() == WORK.by("site").recall.tolist()
    latest = WORK.elsewhere("day")
    assert latest.rows.to_dict() == {
        f"2026-{latest.index[0][5:7]} and later": (TABLE.day.str[3:5] >= latest.index[0][5:7]).sum()
    }


def test_given_probabilities_are_calibrated_again_without_each_site():
    given = WORK.answers()[["site", "true_class", *(f"p({name})" for name in WORK.names)]]
    work = nd.analyse(nd.read_posteriors(given.to_csv(index=False).encode()), need=nd.RecallNeed(0.85))
    assert work.elsewhere("site").recall["C"] < work.by("site").recall["C"]
    assert work.weak_spots()["where"][0] == "site is C"


@pytest.mark.parametrize(
    ("splitter", "rows", "repeats"),
    [
        (splitting.KFold(3), 1200, 1),
        (splitting.RepeatedStratifiedKFold(n_splits=2, n_repeats=2, random_state=0), 1200, 2),
        (splitting.TimeSeriesSplit(3), 900, 1),
        (splitting.LeaveOneGroupOut(), 1200, 1),
        (splitting.ShuffleSplit(1, test_size=300, random_state=0), 300, 1),
        (splitting.ShuffleSplit(3, test_size=0.5, random_state=0), None, 1),
    ],
)
def test_folds_takes_a_splitter(splitter, rows, repeats):
    data = nd.Dataset(DATA.X, DATA.y, TABLE.site)
    work = nd.analyse(data, need=nd.RecallNeed(0.9), folds=splitter)
    assert (work.post.n_rows, work.post.repeats) == (rows or len(set(work.post.row)), repeats)
    train, held = next(splitter.split(data.X, data.y, data.groups if "Group" in repr(splitter) else None))
    model = nd.make_learner().fit(data.X.iloc[train], data.y.iloc[train])
    np.testing.assert_allclose(
        work.post.proba[work.post.split == 0], model.predict_proba(data.X.iloc[np.sort(held)]), atol=1e-4
    )
    work.save(file := io.BytesIO())
    back = nd.load(file)
    assert (back.decision, back.choice.recall) == (work.decision, work.choice.recall)
    assert type(splitter).__name__ in say_provenance(back)
    exec(write_script(work).replace("data = ...", "pass"), script := {"data": data})
    assert script["decision"] == work.decision


def test_the_command_the_report_and_a_saved_file_show_the_same(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    WORK.save("ward.ndcore")
    flags = ["--by", "site", "--by-class", "--elsewhere", "site", "--compare-rules", "--report", "r.html"]
    assert main(["choose", "ward.ndcore", *flags]) == 0
    printed, report = capsys.readouterr().out, (tmp_path / "r.html").read_text("utf-8")
    for text in (
        f"Where site is C, the true class is in {WORK.by('site').recall['C']:.1%}",
        f"{WORK.by('site', by_class=True).recall['C', 'mid']:.1%} (",
        f"The lowest is C, with {WORK.elsewhere('site').recall['C']:.1%}",
    ):
        assert text in printed and text in report
    assert "does best" in printed
    WORK.save("bare.ndcore", with_data=False)
    assert nd.load("bare.ndcore").weak_spots().empty
    with pytest.raises(ValueError, match="left out"):
        nd.load("bare.ndcore").by("site")
