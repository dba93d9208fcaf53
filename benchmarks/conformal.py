"""Calibrated Fβ beside MAPIE's LAC and APS, at the same promised recall on the 14 UCI sets."""

import numpy as np
import pandas as pd

import ndcore as nd
from benchmarks.sets import conformalised
from benchmarks.timing import print_table
from ndcore.data.catalog import CATALOG
from ndcore.data.labels import encode_labels
from ndcore.posteriors.training import aligned_proba

SPLITS = 20
RECALLS = (0.9, 0.95)


def one_split(data: nd.Dataset, seed: int) -> list[dict[str, object]]:
    """Half of the rows train one logistic model, a quarter calibrate every rule, and a quarter test them."""
    classes, y = encode_labels(data.y)
    order = np.random.default_rng(seed).permutation(len(y))
    train, calibration, test = np.split(order, [len(y) // 2, 3 * len(y) // 4])
    model = nd.make_learner("logistic").fit(data.X.iloc[train], classes[y[train]])
    proba = aligned_proba(model, data.X, classes)
    lines = []
    for recall in RECALLS:
        sets = {
            "Fβ": nd.predict_sets(proba[test], nd.beta_for_recall(proba[calibration], y[calibration], recall))
        }
        for score in ("lac", "aps"):
            rival = conformalised(proba[calibration], y[calibration], recall, score)
            sets[score.upper()] = rival.predict_set(proba[test])[1][..., 0]
        lines += [
            {"data": data.name, "wanted": recall, "rule": rule, **nd.score_sets(s, y[test])}
            for rule, s in sets.items()
        ]
    return lines


def main() -> None:
    datasets = [nd.load_dataset(name) for name, entry in CATALOG.items() if entry.kind == "paper"]
    lines = pd.DataFrame(
        [line for data in datasets for seed in range(SPLITS) for line in one_split(data, seed)]
    )
    means = lines.groupby(["wanted", "rule"], sort=False).mean(numeric_only=True)
    rows = [
        [
            f"{wanted:.0%}",
            rule,
            f"{m['recall']:.1%}",
            f"{100 * m['f1']:.2f}",
            f"{m['size']:.3f}",
            f"{m['empty']:.2%}",
        ]
        for (wanted, rule), m in means.iterrows()
    ]
    print_table(["Promised", "Rule", "Recall", "F1", "Size", "Empty"], rows)
    by_set = 100 * lines.pivot_table("f1", "data", ["wanted", "rule"], sort=False)
    header = ["F1", *(f"{rule}, {wanted:.0%}" for wanted, rule in by_set.columns)]
    print_table(header, [[name, *(f"{f1:.1f}" for f1 in line)] for name, line in by_set.iterrows()])


if __name__ == "__main__":
    main()
