"""The families of one-sided classifiers, for menus. Imports nothing heavy."""

from dataclasses import dataclass

MAX_CAPACITY = 8


@dataclass(frozen=True)
class Family:
    """``capacity`` says what a capacity from 1 to ``MAX_CAPACITY`` sets; None if the family has none."""

    title: str
    description: str
    capacity: str | None


FAMILIES = {
    "rbf": Family(
        "Smooth curves (RBF)",
        "Sums of Gaussian bumps, which can follow any shape.",
        "Each step makes the bumps narrower.",
    ),
    "halfplane": Family("Half-planes", "One straight line for each class; exact in two dimensions.", None),
    "polynomial": Family(
        "Polynomials", "Lines, ellipses and curves of higher degree.", "The degree of the polynomial."
    ),
    "mlp": Family(
        "Neural network (MLP)",
        "A perceptron with one hidden layer.",
        "Each step adds hidden units, from 2 up to 24.",
    ),
}
