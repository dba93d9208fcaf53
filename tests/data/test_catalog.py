import pytest

import ndcore as nd
from ndcore.data.catalog import CATALOG


def test_the_catalog_has_the_papers_sets_and_five_more():
    assert (len(CATALOG), sum(entry.kind == "paper" for entry in CATALOG.values())) == (19, 14)


@pytest.mark.parametrize("name", CATALOG)
def test_every_set_loads_whole(name):
    data = nd.load_dataset(name)
    assert (data.y.nunique(), *data.X.shape) == CATALOG[name].shape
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
