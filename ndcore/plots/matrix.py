"""The matrix of true class against answer."""

import numpy as np

from ndcore.plots import theme
from ndcore.plots.chart import Chart
from ndcore.scoring.percent import percent
from ndcore.scoring.together import Together
from ndcore.sets.naming import say_set


def answer_matrix(together: Together, names: list[str]) -> Chart:
    """Counts, shaded by their share of the class: blue where the answer holds it, orange and ✗ where not."""
    short = theme.labels(names, 16)
    answers = [say_set(members, short, most=5).replace(" or ", "<br>or ") for members in together.sets]
    counts = together.counts
    sign = np.where(together.sets.T, 1.0, -1.0)
    if counts.shape[1] > len(answers):
        answers.append("other<br>answers")
        sign = np.column_stack([sign, np.zeros(len(sign))])
    share = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    text = [
        [f"{'✗ ' * int(s < 0)}{count:,}" if count else "" for count, s in zip(*pair, strict=True)]
        for pair in zip(counts, sign, strict=True)
    ]
    shades = [theme.faded("#d55e00", 0.75), theme.faded(theme.GREY, 0.08), theme.faded(theme.ACCENT, 0.75)]
    cells = {
        "type": "heatmap",
        "z": sign * np.sqrt(share),
        "zmin": -1,
        "zmax": 1,
        "colorscale": [[i / 2, shade] for i, shade in enumerate(shades)],
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "text": text,
        "texttemplate": "%{text}",
        "textfont": {"size": 13, "color": theme.INK},
        "customdata": [[percent(cell) for cell in line] for line in share.tolist()],
        "hovertemplate": "%{customdata} of this class<extra></extra>",
    }
    lines = theme.labels(names, 28)
    figure = theme.figure(
        "True class against answer",
        [cells],
        theme.named_axis("Answer", answers, tickfont={"size": 11}),
        theme.named_axis("True class", lines, autorange="reversed"),
        height=150 + max(26 * len(lines), 150),
        margin={"l": 55, "r": 15, "t": 36, "b": 45},
    )
    # Roughly what the names take, at seven pixels a letter.
    widest = max(len(line) for answer in answers for line in answer.split("<br>"))
    needed = 70 + 7 * max(map(len, lines)) + len(answers) * max(6 * widest + 4, 44)
    return Chart("matrix", figure, least_pixels=needed)
