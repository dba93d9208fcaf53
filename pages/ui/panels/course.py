"""Five guided lessons. Each sets up a page, asks one question and then shows the answer."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Lesson:
    """``right`` is the position of the right one of ``choices``. Texts are Markdown."""

    title: str
    page: str
    setup: dict[str, Any]
    task: str
    question: str
    choices: tuple[str, ...]
    right: int
    answer: str


LESSONS = {
    1: Lesson(
        "Why answer with a set?",
        "lessons",
        {"dataset": "blobs", "beta": 0.0},
        "Three classes overlap. Drag a case's three probabilities, or click the map, and then drag β to 1.",
        "A case is 48% A, 47% B and 5% C. Which answer is the most useful?",
        ("A", "A or B", "A, B or C"),
        1,
        "“A” is wrong more often than right, and “A, B or C” says nothing. “A or B” is right 95 times in "
        "100 and still rules a class out. At β = 1 it has the least expected loss, and cases deep inside a "
        "blob still get one class.",
    ),
    2: Lesson(
        "Where do 1/3 and 2/3 come from?",
        "bands",
        {"dataset": "gaussians"},
        "At β = 1, a right answer of two classes scores 2/3, so saying “both” always loses 1/3.",
        "A case is + with probability 0.7. Which answer loses the least?",
        ("Only +", "Both", "Only −"),
        0,
        "“+” is wrong 30% of the time, which is less than the 1/3 that “both” loses. At 2/3 the two tie, "
        "and at 1/3 the same happens with “−”. On the right, the flat line is the lowest just between "
        "them. Drag β to 2: “both” gets cheaper, and this case falls inside the band.",
    ),
    3: Lesson(
        "What does β trade?",
        "explore",
        {"dataset": "vehicle"},
        "These are real outlines of a bus, a van and two cars that look alike. Decide before you drag.",
        "What happens when β goes from 1 to 3?",
        (
            "Recall and precision both rise",
            "Recall rises and precision falls",
            "Only the single answers change",
        ),
        1,
        "Answers can only grow with β, so the true class is in them more often, and each says less. Drag β "
        "and see who gains the most: Opel and Saab, which the model cannot tell apart. No β is best for "
        "everyone; the Choose β page finds yours from what you need.",
    ),
    4: Lesson(
        "Why do bad probabilities give bad sets?",
        "compare",
        {"dataset": "vehicle", "learners": ("logistic", "nb")},
        "Naive Bayes counts related columns as separate evidence, so it is often sure and wrong.",
        "Raising β from 0 to 4, which learner is left with more misses?",
        ("Logistic regression", "Naive Bayes", "Neither: β fixes both"),
        1,
        "A class joins the answer only if its probability is large enough. When naive Bayes is wrong it "
        "gives the true class almost nothing, so its recall climbs slowly. The last chart shows its line "
        "far from the diagonal. Turn on the recalibration, and the same ranking of classes gives much "
        "higher recall.",
    ),
    5: Lesson(
        "How certain is “certain”?",
        "regions",
        {"dataset": "moons"},
        "No training point lies in the other class's certain region. Look at the left map.",
        "Is a new point in C⁺ always of class +?",
        ("Yes, by construction", "Nearly always", "No more than by chance"),
        1,
        "The regions fit the training points, and new points can fall where none did: see the share that "
        "is wrong, above the map. Add one + point deep in C⁻ and watch the region give way. A tolerance "
        "for wrong labels brings it back, at the price of more errors.",
    ),
}
