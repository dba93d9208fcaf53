import pytest

import ndcore as nd
from ndcore.data.catalog import CATALOG

# Classes, rows and features, as the sources state them.
SHAPES = {
    "zoo": (7, 101, 16),
    "iris": (3, 150, 4),
    "glass": (6, 214, 9),
    "ecoli": (8, 336, 7),
    "balance": (3, 625, 4),
    "vehicle": (4, 846, 18),
    "vowel": (11, 990, 11),
    "contraceptive": (3, 1473, 9),
    "yeast": (10, 1484, 8),
    "car": (4, 1728, 6),
    "image": (7, 2310, 19),
    "waveform": (3, 5000, 40),
    "landsat": (6, 6435, 36),
    "letter": (26, 20000, 16),
    "sonar": (2, 208, 60),
    "breast_cancer": (2, 569, 30),
    "wine_quality": (6, 1599, 11),
    "srbct": (4, 83, 2308),
    "nci60": (9, 59, 6830),
}


@pytest.mark.parametrize("name", SHAPES | CATALOG)
def test_every_set_loads_whole(name):
    data = nd.load_dataset(name)
    assert (data.y.nunique(), *data.X.shape) == SHAPES[name]
    assert data.X.notna().all(axis=None)
    assert data.y.notna().all()
    assert data.ordered == (name in ("car", "wine_quality"))


def test_the_speaker_is_a_group_and_no_feature():
    vowel = nd.load_dataset("vowel")
    assert vowel.groups.nunique() == 15
    assert "speaker" not in vowel.X


def test_an_unknown_name_lists_the_choices():
    with pytest.raises(ValueError, match="yeast"):
        nd.load_dataset("yest")
