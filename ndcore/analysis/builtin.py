"""The bundled sets and the toys, with the origins that an analysis of them records."""

from ndcore.analysis.source import Origin
from ndcore.data.catalog import CATALOG, load_dataset
from ndcore.data.dataset import Dataset
from ndcore.data.toys import TOYS, make_toy


def builtin_origin(
    name: str, size: int = 400, noise: float | None = None, balance: float = 0.5, seed: int = 0
) -> Origin:
    """The origin of a bundled set, or of a toy with these knobs. Too much noise becomes the toy's most."""
    if toy := TOYS.get(name):
        noise = toy.noise if noise is None else min(noise, toy.max_noise)
        return Origin(
            toy.title, "make_toy", name, {"size": size, "noise": noise, "balance": balance, "seed": seed}
        )
    return Origin(CATALOG[name].title, "load_dataset", name, facts={"Credit": CATALOG[name].credit})


def load_builtin(origin: Origin) -> Dataset:
    return make_toy(origin.name, **origin.options) if origin.name in TOYS else load_dataset(origin.name)
