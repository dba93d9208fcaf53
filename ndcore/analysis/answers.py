"""Each row's answer as a table."""

import numpy as np
import pandas as pd

from ndcore.arrays import Bools, Floats, Ints
from ndcore.posteriors.table import Posteriors
from ndcore.sets.naming import say_sets


def answer_table(proba: Floats, sets: Bools, names: list[str], carried: pd.DataFrame) -> pd.DataFrame:
    """The ``carried`` columns, then the answer in words, each class's probability, and whether it is in."""
    answers = {
        "answer": say_sets(sets, names),
        "size": sets.sum(axis=1),
        "likeliest": np.array(names, dtype=object)[proba.argmax(axis=1)],
    }
    table = pd.concat(
        [
            pd.DataFrame(answers),
            pd.DataFrame(proba.round(6), columns=[f"p({name})" for name in names]),
            pd.DataFrame(sets.astype(np.int8), columns=[f"in({name})" for name in names]),
        ],
        axis=1,
    )
    # The user's own columns keep their names; ours give way.
    while clashing := set(table.columns) & set(carried.columns):
        table = table.rename(columns={name: f"ndcore_{name}" for name in clashing})
    return pd.concat([carried.reset_index(drop=True), table], axis=1).set_axis(carried.index)


def held_out_table(post: Posteriors, sets: Bools, lines: Ints) -> pd.DataFrame:
    """The answer to every test. ``lines`` is the number that the user knows each test's row by."""
    origin = {
        "row": lines,
        "repeat": post.repeat + 1,
        "fold": post.fold + 1,
        "true_class": np.array(post.names, dtype=object)[post.y],
        "hit": sets[np.arange(len(sets)), post.y].astype(np.int8),
    }
    return answer_table(post.proba, sets, post.names, pd.DataFrame(origin))
