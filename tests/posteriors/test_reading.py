"""Probabilities as people export them."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy.special import logit

import ndcore as nd
from ndcore.data.catalog import CATALOG
from ndcore.data.reading.errors import Ambiguity, OptionError
from ndcore.data.reading.outputs import holds_probabilities
from ndcore.data.reading.table import read_table
from ndcore.posteriors.reading import sample_probabilities

RNG = np.random.default_rng(0)
CLASSES = np.array(["cat", "dog", "sea lion"])
P = RNG.dirichlet([0.5] * 3, 200)
Y = np.array([RNG.choice(3, p=row) for row in P])
Q = RNG.beta(0.7, 0.7, 200)
POSITIVE = (RNG.random(200) < Q).astype(int)


def export(names, values=P, labels=CLASSES[Y], truth="label", **extra):
    table = pd.DataFrame(values, columns=names).assign(**{truth: labels}, **extra)
    return table.to_csv(index=False).encode()


def named(pattern):
    return [pattern.format(label) for label in CLASSES]


def recognised(raw):
    return holds_probabilities(read_table(raw))


@pytest.mark.parametrize(
    "names",
    [
        *map(named, ["{}", "prob_{}", "p({})", ".pred_{}", "{} probability", "P[{}]"]),
        ["Prob.Cat", "Prob.Dog", "Prob.Sea.Lion"],
        ["proba_0", "proba_1", "proba_2"],
        ["p1", "p2", "p3"],
        ["0", "1", "2"],
    ],
    ids=lambda names: names[-1],
)
def test_columns_are_matched_to_labels(names):
    guess = CLASSES[P.argmax(axis=1)]
    raw = export(names, id=np.arange(200), predicted=guess, fold=np.arange(200) % 5)
    post = nd.read_posteriors(raw)
    np.testing.assert_allclose(post.proba, P)
    assert (post.names, post.y.tolist()) == (list(CLASSES), Y.tolist())
    assert post.report.match == dict(zip(names, CLASSES, strict=True))
    assert recognised(raw) and not post.report.near_perfect


@pytest.mark.parametrize(
    ("values", "scale", "error"),
    [
        (P.round(2), "probability", 0.015),
        (P.round(1), "probability", 0.15),
        ((100 * P).round(), "percent", 0.015),
        (np.char.add((100 * P).round(1).astype(str), "%"), "probability", 0.002),
        (np.log(P), "log", 1e-12),
        (np.log(P) + RNG.normal(3, 2, (200, 1)), "logit", 1e-12),
    ],
)
def test_scales(values, scale, error):
    raw = export(named("prob_{}")[::-1], values[:, ::-1])
    post = nd.read_posteriors(raw)
    assert post.report.scale == scale and recognised(raw)
    np.testing.assert_allclose(post.proba, P, atol=error)
    np.testing.assert_allclose(post.proba.sum(axis=1), 1)
    new = nd.read_new_probabilities(b"\n".join(raw.splitlines()[:2]), post)
    np.testing.assert_allclose(new.X, post.proba[:1])


def test_the_logarithm_of_zero():
    assert nd.read_posteriors(b"y,a,b\na,0,-inf\nb,-0.6931,-0.6931\n").proba.tolist() == [[1, 0], [0.5, 0.5]]


@pytest.mark.parametrize(
    ("name", "values", "labels"),
    [
        ("probability", Q, ["0", "1"]),
        ("y_score", Q, ["-1", "1"]),
        ("prob", 100 * Q, ["no", "yes"]),
        ("logit", logit(Q), ["benign", "malignant"]),
        ("prob_benign", 1 - Q, ["benign", "malignant"]),
    ],
)
def test_one_column_for_two_classes(name, values, labels):
    raw = export([name], values, np.array(labels)[POSITIVE], "y_true")
    post = nd.read_posteriors(raw)
    assert post.names == labels and recognised(raw)
    np.testing.assert_allclose(post.proba, np.column_stack([1 - Q, Q]), atol=1e-12)


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        (export(["prob"], 1 - Q, np.array(["cat", "dog"])[POSITIVE]), np.column_stack([1 - Q, Q])),
        (export(["p0", "p1", "p2"], P[:, [2, 0, 1]]), P),
    ],
    ids=["one column", "three"],
)
def test_a_match_that_the_labels_contradict_is_a_question(raw, expected):
    with pytest.raises(Ambiguity) as caught:
        nd.read_posteriors(raw)
    np.testing.assert_allclose(
        nd.read_posteriors(raw, match=next(iter(caught.value.choices))).proba, expected
    )


@pytest.mark.parametrize("labels", [[1, 2, 3], [0, 1, 2], [-1, 0, 1], [2, 10, 30]])
def test_numbered_columns_and_numbered_classes(labels):
    for names in (["proba_0", "proba_1", "proba_2"], [f"proba_{label}" for label in labels]):
        post = nd.read_posteriors(export(names, labels=np.array(labels)[Y]))
        assert post.names == [str(label) for label in labels]
        np.testing.assert_allclose(post.proba, P)


def test_one_pair_corrects_a_match():
    raw = export(["prob_cat", "prob_dog", "prob_seal"])
    assert recognised(raw)
    with pytest.raises(OptionError, match="probability of 'sea lion'"):
        nd.read_posteriors(raw)
    np.testing.assert_allclose(nd.read_posteriors(raw, match={"prob_seal": "sea lion"}).proba, P)


@pytest.mark.parametrize("pattern", ["{}", "prob_{}"])
def test_a_class_with_a_column_but_no_row(pattern):
    post = nd.read_posteriors(export(named(pattern), P[Y != 1], CLASSES[Y[Y != 1]], age=40 + Y[Y != 1] / 2))
    np.testing.assert_allclose(post.proba, P[Y != 1])
    assert post.y.tolist() == Y[Y != 1].tolist()
    assert "No row has the true class 'dog'." in post.report.messages()


def test_the_true_column_is_never_the_prediction():
    guess = CLASSES[P.argmax(axis=1)]
    assert nd.read_posteriors(
        export(named(".pred_{}"), truth="species", **{".pred_class": guess})
    ).y.tolist() == list(Y)
    with pytest.raises(Ambiguity, match="Several columns"):
        nd.read_posteriors(export(named("{}"), truth="first", second=guess))
    with pytest.raises(OptionError, match="The true class is missing"):
        nd.read_posteriors(export(named("{}"), labels=guess, truth="predicted"))


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ((0.5, 0.2, 0.1), "Line 7 has values that sum to 0.8"),
        ((1.2, -0.3, 0.1), "Line 7 has 1.2"),
        ((0.5, np.nan, 0.5), "Line 7 has no number in 'dog'"),
        ((np.inf, 0, 0), "Line 7 has no number in 'cat'"),
    ],
)
def test_a_faulty_row_is_named(row, message):
    values = P.copy()
    values[5] = row
    assert recognised(export(named("{}"), values))
    with pytest.raises(ValueError, match=message):
        nd.read_posteriors(export(named("{}"), values))


def test_folds_groups_and_order():
    raw = export(named("{}"), ward=np.arange(200) // 4)
    post = nd.read_posteriors(raw)
    assert np.ptp(pd.crosstab(post.y, post.fold).to_numpy(), axis=1).max() <= 1
    assert (set(post.fold), post.repeats, post.n_rows) == ({0, 1, 2, 3, 4}, 1, 200)
    post = nd.read_posteriors(raw, group="ward", order=CLASSES[::-1])
    assert pd.Series(post.fold).groupby(post.groups).nunique().eq(1).all() and len(set(post.fold)) == 5
    assert post.ordered and post.y.tolist() == (2 - Y).tolist()
    np.testing.assert_allclose(post.proba, P[:, ::-1])
    assert post.take(np.array([3, 9])).lines.tolist() == [5, 11]


@pytest.mark.parametrize("group", [None, "ward"])
@pytest.mark.parametrize("names", [named("p({})"), ["p1", "p2", "p3"]])
def test_the_order_of_rows_and_columns_changes_nothing(names, group):
    rng = np.random.default_rng(1)
    # Rounded values give equal rows, some of them with another label, another group or no group.
    wards = rng.choice([*"abcdefgh", "", ""], len(Y))
    table = pd.DataFrame(P.round(1), columns=names).assign(label=CLASSES[Y], ward=wards)
    shuffled = table.sample(frac=1, random_state=rng).iloc[:, rng.permutation(5)]

    def lines(table):
        post = nd.read_posteriors(table.to_csv(index=False).encode(), group=group)
        assert post.names == list(CLASSES)
        np.testing.assert_allclose(post.proba, table[names].div(table[names].sum(axis=1), axis=0))
        # Rows that agree in all of these cannot be told apart, and may swap folds.
        wards = table["ward"] if group else [""] * len(table)
        return sorted(zip(post.proba.tolist(), post.y, wards, post.fold, strict=True))

    assert lines(shuffled) == lines(table)


def test_a_long_file_reads_the_same_when_its_certain_rows_come_first():
    y = np.concatenate([np.arange(1200) % 3, Y])
    table = pd.DataFrame(np.vstack([np.eye(3)[y[:1200]], P]), columns=["a", "b", "c"]).assign(kind=y)
    first, last = (nd.read_posteriors(rows.to_csv(index=False).encode()) for rows in (table, table[::-1]))
    np.testing.assert_array_equal(first.proba, last.proba[::-1])
    np.testing.assert_array_equal(first.y, y)


def test_near_perfect_scores_are_pointed_out():
    report = nd.read_posteriors(export(named("{}"), labels=CLASSES[P.argmax(axis=1)]), "label").report
    assert report.near_perfect and "trained on these rows" in report.messages()[1]


def test_tables_to_learn_from_are_not_taken_for_probabilities(pytestconfig):
    bundle = pytestconfig.rootpath / "ndcore" / "data" / "bundle"
    tables = [bundle / f"{name}.csv.gz" for name in CATALOG]
    tables += [
        export(named("{}"), np.eye(3)[Y]),
        export(["score"], 100 * Q, POSITIVE),
        export(["p1", "p2", "p3"], RNG.normal(size=(200, 3)), Y + 1),
        export(["score_1", "score_2"], RNG.random((200, 2)), POSITIVE + 1),
    ]
    assert [i for i, table in enumerate(tables) if recognised(table)] == []


def test_new_rows_need_no_label_and_keep_their_other_columns():
    post = nd.read_posteriors(export(named("p_{}"), 100 * P))
    new = nd.read_new_probabilities(b"p_dog;ref;p_sea lion;p_cat\n12,5;007;37,5;50\n", post)
    assert (new.X.to_numpy().tolist(), new.carried["ref"].tolist()) == ([[0.5, 0.125, 0.375]], ["007"])
    with pytest.raises(ValueError, match="'p_cat'"):
        nd.read_new_probabilities(b"p_dog,p_sea lion\n50,50\n", post)
    remarks = nd.read_new_probabilities(b"p_cat,p_dog,p_sea lion\n0.5,0.25,0.25\n", post).remarks
    assert remarks.text.tolist() == ["No answer. It has values that sum to 1, not 100."]


def test_the_sample_file_has_held_out_probabilities_for_vehicle():
    post = nd.read_posteriors(sample_probabilities())
    table = pd.read_csv(io.BytesIO(sample_probabilities()))
    assert post.classes[post.y].tolist() == nd.load_dataset("vehicle").y.tolist()
    np.testing.assert_allclose(post.proba, table.filter(like="prob_"))
    assert 0.7 < post.report.accuracy < 0.8 and recognised(sample_probabilities())
