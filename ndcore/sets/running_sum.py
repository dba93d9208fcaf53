"""The rules that take the most probable classes until their probabilities reach a total."""

import numpy as np

from ndcore.arrays import Floats, Ints
from ndcore.posteriors.checks import check_proba
from ndcore.sets.base import Floors, Rule, by_column
from ndcore.sets.beta import TIE


class Lambda(Rule):
    """The 2009 paper's Equation 10. The value is the total, λ."""

    name, title, tuned_for = "lambda", "λ threshold", "f1"
    description = "The most probable classes, until their probabilities add up to λ."

    def entries(self, proba: Floats) -> Floats:
        ranked = np.sort(proba, axis=1)[:, ::-1]
        return by_column(proba, np.cumsum(ranked, axis=1) - ranked + TIE)

    def say(self, value: float) -> str:
        return f"λ = {value:.4g}"

    @staticmethod
    def papers_steps(proba: Floats, y: Ints) -> Floats:
        """The values that the paper searches: six even steps from the accuracy to 0.99."""
        return np.linspace(np.mean(proba.argmax(axis=1) == y), 0.99, 6)


class APS(Lambda):
    """Adaptive prediction sets (Romano, Sesia and Candès 2020), not randomised."""

    name, title, tuned_for = "aps", "Conformal APS", "recall"
    description = (
        "The most probable classes, until they add up to a total that is set to reach a wanted recall. It "
        "keeps the class that crosses the total, so it often overshoots."
    )

    def say(self, value: float) -> str:
        return f"a total probability of {min(value, 1):.4g}"

    def covering(self, proba: Floats, y: Ints, floors: Floors = None) -> Floats:
        """The running sum up to and including the true class, which passes its entry point even if p is 0."""
        table, true = check_proba(proba), (np.arange(len(y)), y)
        return np.maximum(self.ladder(table).entry_of(y) - TIE, 0) + np.maximum(table[true], 2 * TIE)
