"""The guided lessons. Each sets up a page, asks one question and then shows the answer."""

from dataclasses import dataclass
from typing import Any

from ndcore.plots.chart import Chart
from ndcore.scenes.scene import Scene


@dataclass(frozen=True)
class Lesson:
    """``setup`` has the settings of its ``page``, and ``right`` counts among the ``choices``.

    Where the page would give the answer away, only the ``early`` charts show before it, still, at
    ``early_stop``.
    """

    title: str
    page: str
    setup: dict[str, Any]
    task: str
    question: str
    choices: tuple[str, ...]
    right: int
    answer: str
    early: tuple[str, ...] | None = None
    early_stop: int = 20
    early_sentence: str = ""

    def before_answer(self, scene: Scene) -> Scene:
        if self.early is None:
            return scene
        stop = min(self.early_stop, len(scene.slider.values) - 1) if scene.slider else 0
        shown = [chart for chart in scene.charts if chart.name in self.early]
        return Scene(
            [Chart(chart.name, chart.at(stop), width=chart.width) for chart in shown],
            None,
            [self.early_sentence] * bool(self.early_sentence),
        )

    def verdict(self, guess: int) -> str:
        return "Right." if guess == self.right else f"It is “{self.choices[self.right]}”."


LESSONS = {
    1: Lesson(
        "Why answer with a set?",
        "lessons",
        {"dataset": "blobs", "beta": 0.0},
        "The star is one case, which you can drag. The nearer it is to a corner, the likelier that class.",
        "A case is 48% A, 47% B and 5% C. Which answer is the most useful?",
        ("A", "A or B", "A, B or C"),
        1,
        "“A” is wrong more often than right, and “A, B or C” says nothing. “A or B” is right 95 times in "
        "100 and still rules a class out. β says how much a miss matters against a longer answer. Drag it to "
        "1: unsure cases get several classes, and those near a corner still get one.",
    ),
    2: Lesson(
        "Where do 1/3 and 2/3 come from?",
        "bands",
        {"dataset": "gaussians"},
        "A wrong answer loses 1 point. At β = 1, saying “both” is never wrong, but always loses 1/3.",
        "A case is B with probability 70%. Which answer loses the least, on average?",
        ("Only B", "Both", "Only A"),
        0,
        "“B” is wrong 30% of the time, which is less than the 1/3 that “both” loses. At 2/3 the two tie, "
        "and at 1/3 the same happens with “A”. In the second chart, the flat line is the lowest just between "
        "them. Drag β to 2: “both” gets cheaper, and 70% falls inside the band.",
        early=("band",),
        early_sentence="So far the model must name one class: there is no “both” yet.",
        early_stop=0,
    ),
    3: Lesson(
        "What does β trade?",
        "explore",
        {"dataset": "vehicle"},
        "The cases are outlines of a bus, a van and two cars. Recall is how often the true class is in the "
        "answer, and precision is the share of the named classes that are true.",
        "What happens when β goes from 1 to 3?",
        ("Both rise", "Recall falls, precision rises", "Recall rises, precision falls"),
        2,
        "Answers can only grow with β, so the true class is in them more often, and each says less. Drag β "
        "and see who gains the most: opel and saab, which the model cannot tell apart. No β is best for "
        "everyone.",
        early=("sizes",),
        early_sentence="At β = 1, this is how many classes the answers name.",
    ),
    4: Lesson(
        "Why do bad probabilities give bad sets?",
        "compare",
        {"dataset": "vehicle", "learners": ("logistic", "nb")},
        "Naive Bayes counts related columns as separate evidence, so it is often sure and wrong. Its line "
        "lies far from the diagonal.",
        "Raising β from 0 to 4, which learner is left with more misses?",
        ("Logistic regression", "Naive Bayes", "Neither: β fixes both"),
        1,
        "A class joins the answer only if its probability is large enough. When naive Bayes is wrong it "
        "gives the true class almost nothing, so its recall climbs slowly. Recalibrate the probabilities, "
        "and the same ranking of classes gives much higher recall.",
        early=("reliability",),
    ),
    5: Lesson(
        "How certain is “certain”?",
        "regions",
        {"dataset": "discs"},
        "C⁻ is drawn so that it holds no training point of B, and C⁺ none of A. U is the rest.",
        "Is a new point in C⁺ always of class B?",
        ("Yes, by construction", "Nearly always", "No more than by chance"),
        1,
        "The regions fit the training points, and new points can fall where none did: see the share that "
        "is wrong. Add one B point deep in C⁻ and watch the region give way. Allow a few errors, and it "
        "comes back.",
        early=("regions",),
    ),
    6: Lesson(
        "Can you beat the model?",
        "lessons",
        {"dataset": "iris"},
        "An answer that holds the true class scores 1 with one class, 2/3 with two and 1/2 with three. "
        "A miss "
        "scores 0.",
        "Two classes seem equally likely. What scores more, on average?",
        ("Naming both", "Guessing one", "They score the same"),
        0,
        "A guess scores 1 half of the time, so 1/2 on average. Naming both always scores 2/3. Now play ten "
        "real flowers against a model that learned from the same points.",
        early=("quiz",),
    ),
    7: Lesson(
        "How do you choose β?",
        "choose",
        {"dataset": "vehicle", "follow": True},
        "Someone must check every class in an answer, and at most 5 cases in 100 may be missed.",
        "Which β should you use?",
        ("1, the usual choice", "The largest, to be safe", "The smallest that meets the need"),
        2,
        "Each step beyond it makes more work than the need asks for. The star marks that β, found on cases "
        "that the model did not learn from. Drag β: at 1 the recall falls short, and far to the right "
        "answers grow for almost no gain.",
        early=("classes",),
        early_sentence="With single answers, this is how often each class is found.",
        early_stop=0,
    ),
}
