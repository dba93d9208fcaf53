"""A saved analysis gives the same answers, trains nothing, and is refused if it is damaged."""

import io
import json
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import ndcore as nd
from ndcore.analysis.claims import say_claim, say_outcome, say_provenance
from ndcore.analysis.saving.leaving_out import what_remains
from ndcore.data.reading.frames import load_parquet
from ndcore.export.report import write_report
from ndcore.learners.base import TableClassifier
from ndcore.learners.registry import LEARNERS
from ndcore.posteriors.reading import sample_probabilities

SAVED = Path(__file__).with_name("saved")
FUZZ = 60
SAYINGS = (say_outcome, say_claim, say_provenance)


def clinic(n=90, seed=0):
    rng = np.random.default_rng(seed)
    y = np.arange(n) % 3
    return pd.DataFrame(
        {
            "patient_id": [f"SECRET{seed}-{i // 2:03}" for i in range(n)],
            "remark": [f"private remark number {i}" for i in range(n)],
            "age": np.where(rng.random(n) < 0.1, np.nan, (50 + 8 * y + rng.normal(0, 9, n)).round()),
            "marker": (y % 2 + rng.normal(0, 0.7, n)).round(3),
            "site": rng.choice(["North", "South"], n),
            "grade": np.array(["low", "mid", "high"])[y],
        }
    )


DATA = nd.read_dataset(clinic().to_csv(index=False).encode(), order=["low", "mid", "high"])
NEW = clinic(30, 1).to_csv(index=False).encode()


def saved(work, **options):
    work.save(file := io.BytesIO(), **options)
    return file.getvalue()


def forbid_training(monkeypatch):
    monkeypatch.setattr(TableClassifier, "fit", lambda *_: pytest.fail("A model was trained."))


@pytest.mark.parametrize("learner", LEARNERS)
def test_every_learner_comes_back_with_identical_answers(learner, monkeypatch):
    work = nd.analyse(DATA, learner, nd.RecallNeed(0.9), folds=2)
    X, files = nd.read_new_rows(NEW, DATA).X, [saved(work, with_data=keep) for keep in (True, False)]
    forbid_training(monkeypatch)
    for back in map(nd.load, files):
        np.testing.assert_array_equal(back.probabilities(X), work.probabilities(X))
        pd.testing.assert_frame_equal(back.predict(NEW), work.predict(NEW))
        assert (back.decision, back.scores, back.choice.recall) == (
            work.decision,
            work.scores,
            work.choice.recall,
        )
        assert back.revised(beta=2).predict(NEW).equals(work.revised(beta=2).predict(NEW))
    pd.testing.assert_frame_equal(nd.load(files[0]).answers(), work.answers())


PROBABILITIES = nd.read_posteriors(sample_probabilities())
ASKED = [
    (DATA, {"beta": np.inf}),
    (DATA, {"beta": 0.5, "floors": {"high": 3}, "grouped": False, "repeats": 2}),
    (DATA, {"need": nd.SizeNeed(1.4), "ordinal": True, "sample": 60, "seed": 3}),
    (DATA, {"need": nd.TwoCostNeed("high", 1000, 50, 30), "merge": ["low", "mid"]}),
    (DATA, {"need": nd.RecallNeed(0.8), "guarantee": True}),
    (DATA, {"need": nd.RecallNeed(0.8, 0.6, ["mid"]), "learner": nd.make_learner("forest", trees=10)}),
    (DATA, {"need": nd.ShareNeed(0.3), "rule": "lac"}),
    (nd.load_dataset("wine_quality"), {"need": nd.ScoreNeed("u80"), "folds": 2}),
    (nd.load_dataset("car"), {"need": nd.CostNeed(100, 20), "learner": "nb", "folds": 2}),
    (PROBABILITIES, {"need": nd.RecallNeed(0.9), "held_out": "unseen", "merge": ["opel", "saab"]}),
    (nd.analyse(DATA).post, {"beta": 2}),
]


@pytest.mark.parametrize("with_data", [True, False])
@pytest.mark.parametrize(("source", "asked"), ASKED)
def test_every_kind_of_work_comes_back_and_can_be_saved_again(source, asked, with_data, monkeypatch):
    work = nd.analyse(source, **asked)
    new = source.X[:9] if work.trains else pd.DataFrame(source.proba[:9], columns=source.names)
    raw = saved(work, with_data=with_data, note="Agreed in May: <b>β</b>")
    forbid_training(monkeypatch)
    back = nd.load(saved(nd.load(raw)))
    assert (back.decision, back.scores, back.note) == (work.decision, work.scores, "Agreed in May: <b>β</b>")
    assert [say(back) for say in SAYINGS] == [say(work) for say in SAYINGS]
    pd.testing.assert_frame_equal(back.predict(new), work.predict(new))
    assert "Agreed in May: &lt;b&gt;" in write_report(back)


def test_a_change_of_learner_or_folds_trains_afresh_as_the_original_would():
    work = nd.analyse(DATA, folds=3)
    back = nd.load(saved(work))
    for changes in ({"learner": "nb"}, {"folds": 2}, {"seed": 1}, {"sample": 45}, {"merge": ["low", "mid"]}):
        assert back.revised(**changes).scores == work.revised(**changes).scores


def test_without_the_table_no_id_group_or_checked_row_is_left():
    work = nd.analyse(DATA, "rbf", folds=2)
    files = [saved(work, with_data=keep, check=work.check(NEW)) for keep in (True, False)]

    def text(raw):
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            parts = {name: archive.read(name) for name in archive.namelist()}
        assert {Path(name).suffix for name in parts} == {".json", ".npy", ".parquet"}
        tables = [
            pd.read_parquet(io.BytesIO(part)).to_csv() for name, part in parts.items() if "parquet" in name
        ]
        return "".join([parts["analysis.json"].decode(), *tables])

    for secret in ("SECRET0", "SECRET1", "private remark"):
        assert [secret in text(raw) for raw in files] == [True, False]
    back = nd.load(files[1])
    assert list(back.answers())[:2] == ["row", "repeat"] and back.checked == ()
    with pytest.raises(ValueError, match="left out when the analysis was saved"):
        _ = back.table
    remains = " ".join(what_remains(work))
    assert "'North', 'South'" in remains and "training rows themselves" in remains


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    path, iris = tmp_path / "mine.ndcore", nd.load_dataset("iris")
    nd.analyse(iris, beta=2).save(path)

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(ValueError, match="No space left"):
        nd.analyse(iris, beta=3).save(path)
    assert nd.load(path).decision.beta == 2 and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("name", sorted(file.stem for file in SAVED.glob("*.ndcore")))
def test_files_of_every_format_keep_their_answers(name, monkeypatch):
    """These files are never written again. A later format adds files of its own."""
    forbid_training(monkeypatch)
    work, expected = nd.load(SAVED / f"{name}.ndcore"), pd.read_csv(SAVED / f"{name}.csv")
    answers = work.predict(
        SAVED
        / {"probabilities": "new-probabilities.csv", "text": "new-text.csv"}.get(
            name.split("-")[1], "new.csv"
        )
    )
    assert answers["answer"].tolist() == expected["answer"].fillna("").tolist()
    np.testing.assert_allclose(answers.filter(like="p("), expected.filter(like="p("), atol=2e-6)
    if name[2:] in (*LEARNERS, "without-data", "probabilities"):
        assert work.note == "Kept for the tests." and (name == "1-without-data" or work.check().rows > 0)


def repacked(raw, change):
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    change(parts)
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return file.getvalue()


def edited(raw, old, new):
    return repacked(
        raw, lambda parts: parts.update({"analysis.json": parts["analysis.json"].replace(old, new)})
    )


def test_newer_oversized_and_foreign_files_are_refused():
    raw = (SAVED / "1-logistic.ndcore").read_bytes()
    np.save(pickled := io.BytesIO(), np.array([{}], dtype=object))
    for file, message in [
        (edited(raw, b'"format": 1', b'"format": 3'), "newer ndcore.*Upgrade"),
        (edited(raw, b'"softmax"', b'"transformer"'), "'transformer'.*newer"),
        (
            repacked(raw, lambda parts: parts.update({n: pickled.getvalue() for n in parts if "npy" in n})),
            "damaged",
        ),
        (raw[: len(raw) // 2], "damaged"),
        (NEW, "not a saved analysis"),
    ]:
        with pytest.raises(ValueError, match=message):
            nd.load(file)
    with pytest.raises(ValueError, match="a saved analysis, not a table"):
        nd.read_dataset(raw)
    huge = bytearray(raw)
    huge[(at := raw.rindex(b"PK\x01\x02") + 24) : at + 4] = (2**31).to_bytes(4, "little")
    with pytest.raises(ValueError, match="limit of 1 GB"):
        nd.load(bytes(huge))


def damage(raw, rng):
    """Flipped bits, or a sound zip with one value of its index, one array or one table spoiled."""

    def leaves(node):
        for key, value in node.items() if isinstance(node, dict) else enumerate(node):
            yield node, key
            if isinstance(value, dict | list):
                yield from leaves(value)

    def spoil_index(parts):
        index = json.loads(parts["analysis.json"])
        places = list(leaves(index))
        (node, key), (other, its) = (places[i] for i in rng.integers(len(places), size=2))
        ways = [
            None,
            -1,
            0,
            1,
            10**30,
            0.5,
            "",
            "inf",
            "x",
            True,
            [],
            {},
            [[]],
            json.loads(json.dumps(other[its])),
        ]
        node[key] = ways[rng.integers(len(ways))]
        parts["analysis.json"] = json.dumps(index).encode()

    def spoil_array(parts):
        name = rng.choice([name for name in parts if name.endswith("npy")])
        values = np.load(io.BytesIO(parts[name]))
        spoiled = values.astype(float if values.dtype.kind == "f" else np.int64).copy()
        if values.size:
            odd = [np.nan, np.inf, -1.0, 0.0] if values.dtype.kind == "f" else [-1, 0, 1, 7, 2**40]
            spoiled.flat[rng.integers(values.size)] = rng.choice(odd)
        ways = [
            spoiled,
            spoiled,
            spoiled,
            values[:-1],
            values[::-1],
            values[None],
            values.astype(str),
            values[:0],
        ]
        np.save(file := io.BytesIO(), ways[rng.integers(len(ways))])
        parts[name] = file.getvalue()

    def spoil_bytes(parts):
        name = rng.choice(list(parts))
        parts[name] = flipped(parts[name])

    def flipped(content):
        spoiled = bytearray(content)
        spoiled[rng.integers(len(content))] ^= 1 << rng.integers(8)
        return bytes(spoiled)

    way = rng.integers(8)
    return (
        flipped(raw) if way == 0 else repacked(raw, [spoil_bytes, spoil_array, spoil_index][min(way // 2, 2)])
    )


@pytest.mark.parametrize("name", sorted(file.stem for file in SAVED.glob("*.ndcore")))
def test_a_damaged_file_is_refused_or_still_answers(name):
    raw, rng, refused = (SAVED / f"{name}.ndcore").read_bytes(), np.random.default_rng(0), 0
    new = (
        SAVED
        / {"probabilities": "new-probabilities.csv", "text": "new-text.csv"}.get(
            name.split("-")[1], "new.csv"
        )
    ).read_bytes()
    for _ in range(FUZZ):
        try:
            work = nd.load(damage(raw, rng))
        except ValueError as error:
            assert "analysis" in str(error) or "limit" in str(error)
            refused += 1
            continue
        with suppress(ValueError):  # A renamed column is then missing from the new rows.
            proba = work.predict(new).iloc[:, -2 * len(work.names) : -len(work.names)].dropna()
            np.testing.assert_allclose(proba.sum(axis=1), 1, atol=1e-4)
            assert 0 <= work.scores["recall"] <= 1 and len(work.answers()) == len(work.post.y)
    assert refused > FUZZ / 2


def test_no_damaged_byte_of_a_parquet_footer_ends_the_process():
    sound, refused = pd.DataFrame({"x": [1.5, None]}).to_parquet(), 0
    for place in range(min(len(sound), 260)):
        for value in (0, 1, 0x15, 0x35):
            try:
                load_parquet(sound[:place] + bytes([value]) + sound[place + 1 :])
            except (ValueError, OSError, pa.ArrowException):
                refused += 1
    assert refused > 100
