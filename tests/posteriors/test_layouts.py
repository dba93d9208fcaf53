"""Files of predictions as other tools lay them out. Each is read rightly, asked about or refused."""

import io

import numpy as np
import pandas as pd
import pytest

import ndcore as nd
from ndcore.analysis.upload import File, Upload
from ndcore.data.reading.errors import Ambiguity

RNG = np.random.default_rng(0)
TREES = np.array(["ash", "elm", "oak"])
P = RNG.dirichlet([0.4] * 3, 120).round(4)
Y = np.array([RNG.choice(3, p=row / row.sum()) for row in P])
GUESS = P.argmax(axis=1)
FATES = np.array(["keep", "toss"])
Q = RNG.beta(0.6, 0.6, 120).round(3)
TOSSED = (RNG.random(120) < Q).astype(int)
BOTH, CALLED = np.column_stack([1 - Q, Q]), FATES[(Q > 0.5).astype(int)]
MEASURES = {"width": RNG.normal(size=120).round(2), "depth": RNG.normal(size=120).round(2)}


def columns(names, values=P):
    return dict(zip(names.split(), values.T, strict=True))


def read(table, **options):
    raw = table if isinstance(table, bytes) else pd.DataFrame(table).to_csv(index=False).encode()
    return Upload(File("model.csv", raw, "")).read(**options)


def holds(upload, proba, y):
    post = upload.result
    return (
        isinstance(post, nd.Posteriors) and np.allclose(post.proba, proba, atol=2e-3) and (post.y == y).all()
    )


def savetxt():
    np.savetxt(out := io.BytesIO(), np.column_stack([P, Y]), delimiter=",", header="p0,p1,p2,label")
    return out.getvalue()


def weka():
    rows = [
        f"{i + 1},{y + 1}:{TREES[y]},{g + 1}:{TREES[g]},{'+' * int(y != g)},"
        + ",".join(f"{'*' * int(j == g)}{p:.3f}" for j, p in enumerate(P[i]))
        for i, (y, g) in enumerate(zip(Y, GUESS, strict=True))
    ]
    return "\n".join(["inst#,actual,predicted,error,distribution,,", *rows]).encode()


THREE = {
    "the truth is named correct": {
        "fold": np.arange(120) % 3,
        **columns("confidence.ash confidence.elm confidence.oak"),
        "prediction": TREES[GUESS],
        "correct": TREES[Y],
    },
    "coded labels": {"target": Y, **columns("prediction_ash prediction_elm prediction_oak")},
    "savetxt": savetxt(),
    "weka": weka(),
    "uneven names": {"truth": TREES[Y], **columns("p_oak_tree p_ash p_elm_tree", P[:, [2, 0, 1]])},
    "a guess tells the match": {
        "art": TREES[Y],
        **columns("u v w", P[:, [1, 2, 0]]),
        "predicted": TREES[GUESS],
    },
    "a top score between": {
        "art": TREES[Y],
        **columns("ash elm", P[:, :2]),
        "top": P.max(axis=1),
        "oak": P[:, 2],
    },
    "beside measurements": {**MEASURES, "wet": TOSSED, **columns("proba_0 proba_1 proba_2"), "art": Y},
}
TWO = {
    "the score of the guess": {"actual": FATES[TOSSED], "predicted": CALLED, "probability": BOTH.max(axis=1)},
    "the same beside measurements": {
        **MEASURES,
        "fate": FATES[TOSSED],
        "prediction_label": CALLED,
        "prediction_score": BOTH.max(axis=1),
    },
    "the same in percent": {"actual": FATES[TOSSED], "guess": CALLED, "confidence": 100 * BOTH.max(axis=1)},
    "a guess in other words": {
        "true_label": TOSSED,
        "label": np.char.upper(CALLED),
        "score": BOTH.max(axis=1),
    },
    "a coded guess": {
        "y_true": FATES[TOSSED],
        "y_pred": (Q < 0.5).astype(int),
        "confidence": BOTH.max(axis=1),
    },
    "a feature named like a truth": {
        "is_test": np.arange(120) % 2,
        "label": TOSSED,
        **columns("p0 p1", BOTH),
    },
    "a guess tells the class": {"actual": FATES[TOSSED], "predicted": CALLED, "score": 1 - Q},
}


@pytest.mark.parametrize("name", [*THREE, *TWO])
def test_read_without_a_question(name):
    upload = read(THREE[name]) if name in THREE else read(TWO[name])
    assert upload.error is None
    assert holds(upload, P, Y) if name in THREE else holds(upload, BOTH, TOSSED)


def test_a_new_row_keeps_the_answer_of_the_users_model():
    work = nd.analyse(read(TWO["the score of the guess"]).result)
    answers = work.predict(b"predicted,probability\nkeep,0.97\ntoss,0.9\nmaybe,0.6\nkeep,0.2\n")
    assert answers["answer"].tolist()[:2] == ["keep", "toss"]
    assert answers["p(keep)"].tolist()[:2] == [0.97, 0.1]
    assert answers["note"][2] == "No answer. It has no known class in 'predicted'."
    assert "less than a half" in answers["note"][3]


@pytest.mark.parametrize(
    ("table", "option", "proba", "y"),
    [
        (
            {"Fate": FATES[TOSSED], "Label": CALLED, **columns("Score_keep Score_toss", BOTH)},
            "target",
            BOTH,
            TOSSED,
        ),
        ({"Fate": FATES[TOSSED], "Label": CALLED, "Score": BOTH.max(axis=1)}, "target", BOTH, TOSSED),
        ({**MEASURES, "target": TOSSED, "toss_proba": Q}, "probabilities", BOTH, TOSSED),
        ({**columns("u v w"), "art": TREES[Y]}, "probabilities", P, Y),
        ({**columns("x1 x2 x3", 100 * P), "art": Y + 1}, "probabilities", P, Y),
        ({"truth": TOSSED, "forest_prob": Q, "svm_prob": Q**2}, "match", BOTH, TOSSED),
        (
            {
                "truth": TREES[Y],
                **columns("a_p_ash a_p_elm a_p_oak"),
                **columns("b_p_ash b_p_elm b_p_oak", P[::-1]),
            },
            "match",
            P,
            Y,
        ),
    ],
)
def test_one_question_has_the_right_answer_among_its_choices(table, option, proba, y):
    upload = read(table)
    assert isinstance(upload.error, Ambiguity) and upload.error.option == option
    assert sum(holds(upload.read(**{option: way}), proba, y) for way in upload.error.choices) == 1


def test_columns_named_as_the_classes_that_do_not_sum_to_one_are_a_question():
    upload = read({**columns("ash elm oak", P * RNG.uniform(0.3, 1, (120, 1))), "label": TREES[Y]})
    assert isinstance(upload.error, Ambiguity) and "do not sum to 1" in upload.error.cause
    assert list(upload.read(probabilities=False).result.X) == list(TREES)
    assert list(upload.read(probabilities=True).error.choices) == ["weight", "logit"]
    assert holds(upload.read(scale="weight"), P, Y)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (
            {"id": np.arange(120), **columns("prob_ash prob_elm prob_oak"), "predicted": TREES[GUESS]},
            "true class is missing",
        ),
        ({"id": np.arange(120), **columns("prob_ash prob_elm prob_oak")}, "true class is missing"),
        ({"true": TREES[Y], **columns("prob1 prob2 prob3", -np.sort(-P))}, "from the likeliest class down"),
        ({"smoker": np.arange(120) % 2, **columns("p0 p1", BOTH)}, "true class may be missing"),
        ({"predicted_tree": TREES[GUESS], "confidence": P.max(axis=1)}, "true class is missing"),
        ({**columns("ash elm oak"), "class": TREES[GUESS]}, "probably the model's guess"),
        ({"true_label": Y, "pred_label": GUESS, "confidence": P.max(axis=1)}, "3 classes that is not enough"),
    ],
)
def test_what_a_file_lacks_is_named(table, cause):
    assert cause in str(read(table).error)


def test_a_model_that_never_favours_the_rare_class_needs_no_question():
    rare = np.column_stack([1 - Q / 2.1, Q / 2.1])
    assert holds(read({"truth": FATES[TOSSED], **columns("proba_0 proba_1", rare)}), rare, TOSSED)


def test_a_score_above_a_half_without_its_guess_is_a_question():
    upload = read({"y_true": FATES[TOSSED], "confidence": BOTH.max(axis=1)}, probabilities=True)
    assert "needs the column of guesses" in upload.error.cause


def test_measurements_named_like_a_models_columns_are_learned_from():
    table = {"gold_member": np.arange(120) % 2, "engagement_score": Q, "credit_score": 400 + 300 * P[:, 0]}
    assert list(read({**table, "churn": TOSSED}).result.X) == list(table)


def test_a_guess_that_is_named_as_the_target_is_taken():
    assert holds(read({**columns("ash elm oak"), "class": TREES[GUESS]}, target="class"), P, GUESS)


@pytest.mark.parametrize("prefix", ["p_", ""])
def test_a_hundred_numbered_classes(prefix):
    proba = RNG.dirichlet([0.02] * 100, 300)
    y = np.array([RNG.choice(100, p=row) for row in proba])
    assert holds(read(pd.DataFrame(proba).add_prefix(prefix).assign(kind=y)), proba, y)


def test_classes_may_be_named_like_bookkeeping():
    names = np.array(["fold", "repeat", "split"])
    assert holds(read({**columns("fold repeat split"), "action": names[Y]}), P, Y)


def test_the_held_out_answers_carry_the_other_columns_and_a_repeating_id_is_the_group():
    table = {"patient_id": np.arange(120) // 2, **columns("ash elm oak"), "truth": TREES[Y], **MEASURES}
    post = read(table).result
    answers = nd.analyse(post, merge=["ash", "elm"]).answers()
    assert list(answers)[:4] == ["patient_id", "width", "depth", "row"]
    np.testing.assert_array_equal(answers[["patient_id", "width"]].T, [table["patient_id"], table["width"]])
    assert answers.groupby("patient_id")["fold"].nunique().eq(1).all()
