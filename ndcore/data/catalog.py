"""The data sets that ship in the package, with their descriptions and credits."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Literal

import pandas as pd

from ndcore.data.dataset import Dataset

UCI = "UCI Machine Learning Repository, CC BY 4.0"
ISLP = "as shipped in the ISLP package (BSD)"
_PRICES = ("low", "med", "high", "vhigh")


@dataclass(frozen=True)
class Entry:
    """``shape`` is classes, rows and features. ``kind`` is "paper" for the 2009 paper's 14 UCI sets."""

    title: str
    shape: tuple[int, int, int]
    description: str
    credit: str
    kind: Literal["paper", "other", "microarray"] = "paper"
    group: str | None = None
    orders: Mapping[str, tuple[str, ...] | tuple[int, ...]] = field(default_factory=dict)


CATALOG = {
    "vehicle": Entry(
        "Vehicle silhouettes",
        (4, 846, 18),
        "Is it a bus, a van, an Opel or a Saab? Each row measures the outline of a model vehicle. "
        "The two cars look much alike.",
        f"Turing Institute, Glasgow, Scotland; {UCI}",
    ),
    "yeast": Entry(
        "Yeast proteins",
        (10, 1484, 8),
        "Where in a yeast cell does a protein end up? Eight scores of its sequence point to one of ten "
        "sites. The rarest site has 5 rows.",
        f"Kenta Nakai; Paul Horton; {UCI}",
    ),
    "vowel": Entry(
        "Spoken vowels",
        (11, 990, 11),
        "Which of eleven English vowels was spoken? Fifteen speakers said each one six times. "
        "Letter case matters: hid and hId are different vowels.",
        f"David Deterding; {UCI}",
        group="speaker",
    ),
    "iris": Entry(
        "Iris flowers",
        (3, 150, 4),
        "Which of three iris species is it, given the size of its petals and sepals? "
        "This is the UCI version, in which two rows differ from Fisher's.",
        f"R. A. Fisher; {UCI}",
    ),
    "zoo": Entry(
        "Zoo animals",
        (7, 101, 16),
        "Mammal, bird, fish or another kind of animal, from traits such as feathers and legs. "
        "The smallest class has 4 rows.",
        f"Richard Forsyth; {UCI}",
    ),
    "glass": Entry(
        "Glass fragments",
        (6, 214, 9),
        "Did a fragment come from a window, a container, tableware or a headlamp? The clues are its "
        "chemistry and refractive index. The original's ID column is removed.",
        f"B. German; Vina Spiehler; {UCI}",
    ),
    "ecoli": Entry(
        "E. coli proteins",
        (8, 336, 7),
        "Where in an E. coli cell does a protein end up? Two of the eight sites have only 2 rows.",
        f"Kenta Nakai; Paul Horton; {UCI}",
    ),
    "balance": Entry(
        "Balance scale",
        (3, 625, 4),
        "Does a scale tip left (L), stay balanced (B) or tip right (R), given the weight and distance "
        "on each side?",
        f"R. S. Siegler; Tim Hume; {UCI}",
    ),
    "contraceptive": Entry(
        "Contraceptive choice",
        (3, 1473, 9),
        "No contraception, a short-term method or a long-term one, from a 1987 survey of married women "
        "in Indonesia. The classes overlap heavily.",
        f"Tjen-Sien Lim; {UCI}",
    ),
    "car": Entry(
        "Car ratings",
        (4, 1728, 6),
        "How acceptable is a car, from unacc to vgood, given its price, room and safety? "
        "Every column is an ordered word, and so are the classes.",
        f"Marko Bohanec; Blaž Zupan; {UCI}",
        orders={
            "buying": _PRICES,
            "maint": _PRICES,
            "doors": ("2", "3", "4", "5more"),
            "persons": ("2", "4", "more"),
            "lug_boot": ("small", "med", "big"),
            "safety": ("low", "med", "high"),
            "class": ("unacc", "acc", "good", "vgood"),
        },
    ),
    "image": Entry(
        "Outdoor image patches",
        (7, 2310, 19),
        "Does a 3 × 3 patch of a photograph show sky, grass, brick or one of four other surfaces? "
        "One column is constant.",
        f"Vision Group, University of Massachusetts; Carla Brodley; {UCI}",
    ),
    "waveform": Entry(
        "Noisy waveforms",
        (3, 5000, 40),
        "Which of three kinds of wave lies under the noise? 19 of the 40 columns are pure noise. "
        "This is a fresh draw from the authors' definition, not the UCI sample.",
        "Breiman, Friedman, Olshen and Stone (1984)",
    ),
    "landsat": Entry(
        "Satellite land cover",
        (6, 6435, 36),
        "Which soil or crop does a satellite pixel show, given four colour bands of it and its neighbours?",
        f"Ashwin Srinivasan; {UCI}",
    ),
    "letter": Entry(
        "Printed letters",
        (26, 20000, 16),
        "Which of the 26 capital letters is it, from 16 measurements of a distorted print? "
        "With 20,000 rows, the slower learners take minutes.",
        f"David J. Slate; {UCI}",
    ),
    "sonar": Entry(
        "Sonar echoes",
        (2, 208, 60),
        "Did an echo come from a metal cylinder (mine) or a rock? Each column is the energy in one band.",
        f"R. Paul Gorman; Terry Sejnowski; {UCI}",
        kind="other",
    ),
    "breast_cancer": Entry(
        "Breast cancer",
        (2, 569, 30),
        "Is a breast mass benign or malignant, from the shapes of cell nuclei in a sample? "
        "This is the Wisconsin Diagnostic set.",
        f"Wolberg, Street and Mangasarian; {UCI}",
        kind="other",
    ),
    "wine_quality": Entry(
        "Red wine quality",
        (6, 1599, 11),
        "What mark, from 3 to 8, did tasters give a red wine with this chemistry? The classes are ordered.",
        f"Cortez, Cerdeira, Almeida, Matos and Reis (2009); {UCI}",
        kind="other",
        orders={"class": (3, 4, 5, 6, 7, 8)},
    ),
    "srbct": Entry(
        "Childhood tumours",
        (4, 83, 2308),
        "Which of four small round blue cell tumours is it, from the activity of 2,308 genes? "
        "This microarray set is not in the 2009 paper.",
        f"Khan et al. (2001), {ISLP}",
        kind="microarray",
    ),
    "nci60": Entry(
        "Cancer cell lines",
        (9, 59, 6830),
        "Which of nine cancers did a cell line come from, given the activity of 6,830 genes? "
        "This microarray set is close to the paper's nci (60 rows, 7,131 genes), but not the same.",
        f"Ross et al. (2000), {ISLP}",
        kind="microarray",
    ),
}


def load_dataset(name: str) -> Dataset:
    """Load a data set that ships with ndcore, without a network.

    Parameters
    ----------
    name : str
        Such as "vehicle", "iris" or "yeast". ``ndcore.data.catalog.CATALOG`` describes them all.

    Returns
    -------
    Dataset
        The features, the labels and any groups.

    Examples
    --------
    >>> load_dataset("iris").X.shape
    (150, 4)
    """
    if name not in CATALOG:
        raise ValueError(f"There is no bundled data set named {name!r}. Choose from: {', '.join(CATALOG)}.")
    entry = CATALOG[name]
    with (files("ndcore.data") / "bundle" / f"{name}.csv.gz").open("rb") as file:
        table = pd.read_csv(file, compression="gzip", keep_default_na=False)
    for column, order in entry.orders.items():
        table[column] = pd.Categorical(table[column], categories=order, ordered=True)
    y = table.pop("class")
    groups = table.pop(entry.group) if entry.group else None
    # One block instead of one a column: taking rows of a 6,830-column table is then one copy.
    return Dataset(table.copy(), y, groups, name)
