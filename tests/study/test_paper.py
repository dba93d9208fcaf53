"""The tables, tests and claims. Fed the paper's own numbers, they must say what the paper says."""

from itertools import product

import numpy as np
import pytest
from scipy import stats

from ndcore.data.catalog import CATALOG
from ndcore.study import tables
from ndcore.study.claims import check_claims
from ndcore.study.markdown import as_markdown
from ndcore.study.published import published_scores
from ndcore.study.results import BETAS, CURVES, SCORES, Results, stored_results
from ndcore.study.significance import duel


def as_results(scores, peaks=(1, 2)):
    curves = dict.fromkeys(CURVES, -abs(BETAS - peaks[0])) | {"f2": -abs(BETAS - peaks[1])}
    runs = [
        dict(zip(("dataset", "kind", "learner"), key, strict=True))
        | dict.fromkeys(("rows", "features", "classes", "seconds"), 1)
        | {
            "scores": {line["rule"]: line[list(SCORES)].tolist() for _, line in lines.iterrows()},
            "curves": curves,
        }
        for key, lines in scores.groupby(["dataset", "kind", "learner"], sort=False)
    ]
    return Results(tuple(runs), {}, {})


@pytest.fixture(scope="module")
def paper():
    return as_results(published_scores())


def test_the_test_is_exact_with_and_without_ties():
    leads = np.random.default_rng(0).normal(0.5, 1, 14)
    assert duel(leads).p == pytest.approx(stats.wilcoxon(leads, method="exact").pvalue)
    tied = np.array([1, 1, -1, 2, 3, 3, -4, 5, 5])
    ranks = stats.rankdata(abs(tied))
    sums = np.array(list(product([-1, 1], repeat=len(tied)))) @ ranks
    found = duel([*tied, 0, np.nan])
    assert found.p == pytest.approx(np.mean(abs(sums) >= abs(np.sign(tied) @ ranks)))
    assert (found.wins, found.ties, found.losses) == (7, 1, 2)


def test_just_the_two_impossible_cells_are_noted():
    noted = published_scores().query("note != ''")
    assert noted[["table", "dataset", "rule"]].to_numpy().tolist() == [
        [5, "waveform", "nd"],
        [5, "letter", "nd"],
    ]
    assert [note[-6:] for note in noted["note"]] == ["85.5%.", "81.7%."]


def test_the_papers_numbers_support_its_claims(paper):
    claims = check_claims(paper)
    # The paper prints no table of naive Bayes on microarrays.
    assert [claim.verdict for claim in claims] == ["supported"] * 4 + ["not tested"] + ["supported"] * 4
    assert ["12 of 14" in claims[0].evidence, "13 of 14" in claims[1].evidence] == [True, True]
    assert "−0.75 for Fβ and 0.24" in claims[3].evidence.replace("-", "−")


def test_reversed_numbers_do_not():
    scores = published_scores()
    scores["f1"] = 1 - scores["f1"]
    assert {claim.verdict for claim in check_claims(as_results(scores, peaks=(2, 1)))} == {
        "not supported",
        "not tested",
    }


def test_a_few_sets_can_only_point_the_way():
    few = as_results(published_scores().query("dataset in ('zoo', 'iris', 'ecoli')"))
    assert check_claims(few)[0].verdict == "partly supported"


def test_other_microarrays_than_the_papers_support_its_claims_only_in_part():
    found = [claim for claim in check_claims(stored_results()) if "microarrays" in claim.statement]
    assert [claim.verdict for claim in found] == ["partly supported"] * 2
    assert all("none of the paper's 10 data sets" in claim.evidence and claim.bar for claim in found)


def test_a_table_shows_differences_and_marks_what_either_side_lacks():
    scores = published_scores().query("dataset in ('brain', 'nci')").replace({"nci": "mine"})
    table = tables.paper_table(as_results(scores.assign(f1=scores["f1"] + 0.02)), 7).set_index(
        ["dataset", "rule"]
    )
    assert table.loc[("brain", "nd"), ["f1", "f1_published", "f1_difference"]].tolist() == pytest.approx(
        [0.849, 0.829, 0.02]
    )
    notes = table.xs("nd", level="rule")["note"]
    assert notes[["brain", "nci", "mine"]].tolist() == ["", "No data in this study.", "Not in the paper."]
    assert len(table) == 33


def test_the_summaries_of_the_papers_numbers(paper):
    assert (tables.gaps(paper)["absolute"] == 0).all()
    duels = tables.duels(paper)
    assert duels["p"].tolist() == duels["p_published"].tolist()
    panels = tables.figure_2_correlations(paper)
    assert panels["points"].tolist() == [42] * 3 + [20] * 3
    assert (panels["r"] < -0.89).all()
    best = tables.against_best(paper, "svm").query("kind == 'uci'").set_index("dataset")
    assert best["best"].mean() == pytest.approx(0.837, abs=5e-4)
    assert best.loc["glass", ["best_learner", "ratio"]].tolist() == ["nb", pytest.approx(29.3 / 37)]
    assert tables.loss_ratio(best) == pytest.approx(stats.gmean(best["ratio"]))


@pytest.mark.parametrize("query", ["table > 0", "table == 8 and dataset == 'brain'"])
def test_markdown_has_the_tables_with_data_and_no_stray_nan(query):
    scores = published_scores().query(query)
    text = as_markdown(as_results(scores))
    assert [f"## Table {n}." in text for n in range(4, 9)] == [n in set(scores["table"]) for n in range(4, 9)]
    assert "nan" not in text


def test_the_stored_results_cover_the_bundle_and_say_how_they_were_made():
    stored = stored_results()
    assert stored.datasets == [name for name, entry in CATALOG.items() if entry.kind != "other"]
    assert stored.command.startswith("ndcore study")
    assert {"ndcore", "numpy", "scikit-learn"} <= set(stored.versions)
    assert Results.from_json(stored.to_json()).runs == stored.runs
    assert all(len(stored.curve(*panel)) == len(BETAS) for panel in tables.FIGURE_3)
    with pytest.raises(ValueError, match="format 1"):
        Results.from_json('{"format": 0}')


def test_the_stored_results_are_close_to_the_published_ones():
    gaps = tables.gaps(stored_results()).set_index(["table", "rule"])
    assert (gaps.loc[[(4, "nd"), (4, "ncc"), (5, "nd")], "absolute"] < 0.01).all()
    assert gaps.loc[(6, "nd"), "mean"] >= 0
    assert (gaps["sets"] == 14).all()
