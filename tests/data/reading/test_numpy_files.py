"""Probabilities and tables in .npz and .npy files."""

import io

import numpy as np
import pytest
from scipy.special import softmax

import ndcore as nd
from ndcore.analysis.upload import File, Upload

RNG = np.random.default_rng(0)
Y = RNG.integers(12, size=400)
LOGITS = RNG.normal(size=(400, 12)) + 3 * np.eye(12)[Y]
PROBA = softmax(LOGITS, axis=1)
NAMES = np.array(list("zyxwvutsrqpo"))


def npz(save=np.savez, *unnamed, **arrays):
    save(file := io.BytesIO(), *unnamed, **arrays)
    return file.getvalue()


def npy(array):
    return npz(np.save, array)


@pytest.mark.parametrize(
    "content",
    [
        npz(probs=PROBA, labels=Y),
        npz(np.savez_compressed, y_true=Y[:, None], y_prob=PROBA.astype(">f4"), epoch=3),
        npz(np.savez, PROBA.astype(np.float16), Y),
        npz(logits=LOGITS, targets=np.eye(12)[Y]),
        npz(probs=PROBA, labels=Y, classes=np.arange(12)),
        npy(np.column_stack([PROBA, Y])),
        npy(np.column_stack([Y, PROBA])),
        npy(np.array(list(zip(PROBA, Y, strict=True)), [("probs", "f8", 12), ("label", "i4")])),
    ],
    ids=range(8),
)
def test_probabilities_with_their_labels(content):
    post = Upload(File.of("mine.npz", content)).read().result
    np.testing.assert_allclose(post.proba, PROBA, atol=1e-3)
    assert post.y.tolist() == Y.tolist()
    answers = nd.analyse(post, beta=0).predict(npy(PROBA[:20]))
    assert answers["answer"].tolist() == list(map(str, PROBA[:20].argmax(axis=1)))


@pytest.mark.parametrize("labels", [Y, NAMES[Y], NAMES[Y].astype("S")])
def test_a_list_of_classes_names_the_columns(labels):
    post = nd.read_posteriors(npz(probs=PROBA, labels=labels, classes=NAMES))
    assert np.array(post.names)[post.y].tolist() == NAMES[Y].tolist()
    for new in (PROBA, npy(PROBA)):
        assert (
            nd.analyse(post, beta=0).predict(new)["answer"].tolist() == NAMES[PROBA.argmax(axis=1)].tolist()
        )


def test_features_and_labels_are_a_table():
    iris = nd.load_dataset("iris")
    data = Upload(File.of("iris.npz", npz(y=iris.y.to_numpy(str), X=iris.X.to_numpy()))).read().result
    np.testing.assert_array_equal(data.X, iris.X)
    assert data.names == iris.names


class Trap:
    def __reduce__(self):
        return pytest.fail, ("It was unpickled.",)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (npz(probs=PROBA[:1], labels=np.array([Trap()])), "Python objects"),
        (npy(np.array([Trap()])), "Python objects"),
        (npz(probs=PROBA, labels=Y[:7]), r"labels \(7,\)"),
        (npz(images=np.zeros((5, 4, 4)), labels=Y[:5]), "one row a case"),
        (npy(PROBA)[:500], "damaged"),
        (npy(PROBA[:2]).replace(b"(2, 12), }         ", b"(99999999999, 12),}"), "damaged"),
        (npy(PROBA), "true class is missing"),
    ],
    ids=range(7),
)
def test_other_files_are_refused_with_the_reason(content, message):
    with pytest.raises(ValueError, match=message):
        raise Upload(File.of("mine.npy", content)).read().error
