"""A short Python program that reproduces the numbers on the page."""

from typing import Any

from ndcore.export.recipe import Recipe
from ndcore.scoring.needs import Need
from ndcore.sets.decision import Decision


def _literal(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_literal, value))}{',' * (len(value) == 1)})"
    return 'float("inf")' if value == float("inf") else repr(value)


def _construct(value: Need | Decision) -> str:
    given = (f"{name}={_literal(v)}" for name, v in vars(value).items() if v is not None)
    return f"nd.{type(value).__name__}({', '.join(given)})"


def write_script(recipe: Recipe, decision: Decision, need: Need | None) -> str:
    """With a ``need``, the script finds β from it again. Users' text appears only inside string literals."""
    arguments = ", ".join(
        [repr(recipe.source), *(f"{name}={_literal(value)}" for name, value in recipe.options)]
    )
    lines = ["import ndcore as nd", ""]
    if recipe.loader.startswith("read"):
        lines.append("# Run this in the folder that holds your file.")
    lines.append(f"{'data' if recipe.trains else 'post'} = nd.{recipe.loader}({arguments})")
    if recipe.sample:
        lines.append(f"data = nd.sample_rows(data, {recipe.sample}, seed={recipe.seed})")
    if recipe.merge:
        merge = "data = nd.merge_classes(data" if recipe.trains else "post = nd.merge_posteriors(post"
        lines.append(f"{merge}, {list(recipe.merge)!r})")
    if recipe.trains:
        folds = (
            f"folds={recipe.folds}, repeats={recipe.repeats}, "
            f"{'groups=data.groups, ' * recipe.grouped}seed={recipe.seed}"
        )
        lines.append(f"learner = nd.make_learner({recipe.learner!r})")
        lines.append(f"post = nd.cross_val_posteriors(learner, data.X, data.y, {folds})")
    lines.append("")
    if need:
        lines += [
            f"choice = nd.choose(post, {_construct(need)}, ordinal={decision.ordinal}, seed={recipe.seed})",
            "recall, size = choice.recall, choice.size",
            'print(f"expected recall {recall.value:.1%} ({recall.low:.1%} to {recall.high:.1%})")',
            'print(f"expected size {size.value:.2f} ({size.low:.2f} to {size.high:.2f})")',
            "decision = choice.decision",
        ]
    else:
        lines.append(f"decision = {_construct(decision)}")
    lines += [
        "scores = nd.score_sets(decision.sets(post.proba), post.y)",
        'print(f"beta {decision.beta:.4g}")',
        'for name in ("recall", "precision", "f1"):',
        '    print(f"{name} {scores[name]:.1%}")',
        "print(f\"size {scores['size']:.2f}\")",
    ]
    return "\n".join(lines) + "\n"
