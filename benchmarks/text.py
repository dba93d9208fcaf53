"""Learning from free text, beside scikit-learn's TF-IDF and logistic regression.

``python -m benchmarks.text FILE`` takes a table with a column of text and then one of classes.
"""

import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.pipeline import make_pipeline

import ndcore as nd
from benchmarks.timing import print_table, show_time


def _made_up(rows: int = 6000, classes: int = 100, words: int = 4000) -> pd.DataFrame:
    """Texts of six words by Zipf's law, and three from the twenty that are their class's own."""
    rng, often = np.random.default_rng(0), 1 / np.arange(1, words + 1)
    spelled = np.array(["".join(rng.choice(list("abcdefghijklmnop"), 7)) for _ in range(words)])
    y, own = rng.integers(classes, size=rows), rng.integers(words // 4, size=(classes, 20))
    chosen = np.hstack(
        [
            rng.choice(words, (rows, 6), p=often / often.sum()),
            own[y[:, None], rng.integers(20, size=(rows, 3))],
        ]
    )
    return pd.DataFrame({"text": [" ".join(spelled[row]) for row in chosen], "class": y})


def _plain(C: float = 1.0) -> Any:
    return make_pipeline(TfidfVectorizer(), LogisticRegression(C=C, max_iter=1000))


def main(table: pd.DataFrame | None = None) -> None:
    texts, y = (column for _, column in (_made_up() if table is None else table).items())
    grid = {"logisticregression__C": [1, 10, 100, 1000]}
    best = GridSearchCV(_plain(), grid, cv=3, n_jobs=2).fit(texts, y).best_params_["logisticregression__C"]
    rivals: dict[str, Callable[[], Any]] = {
        "`logistic`, which tunes itself": nd.make_learner,
        f"The plain pipeline at its best C, {best}, with no time for the search": lambda: _plain(best),
    }
    lines = []
    for name, make in rivals.items():
        start, splits = time.perf_counter(), StratifiedKFold(5, shuffle=True, random_state=0).split(texts, y)
        right = [make().fit(texts.iloc[a], y.iloc[a]).score(texts.iloc[b], y.iloc[b]) for a, b in splits]
        lines.append([name, f"{np.mean(right):.1%}", show_time(time.perf_counter() - start)])
    print_table(["Model", "Accuracy", "Five folds"], lines)


if __name__ == "__main__":
    main(pd.read_csv(sys.argv[1]) if sys.argv[1:] else None)
