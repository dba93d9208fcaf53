import math

from pages.ui.state.settings import UPLOAD, Settings


def test_settings_survive_the_url_exactly():
    chosen = Settings(
        "yeast", "svm", math.sqrt(2), (0.0, math.inf, 1e-5), seed=3, guarantee=True, protect=(2, 0), rules=()
    )
    chosen.merge, chosen.grouped = ((0, 1), (4, 5)), False
    again = Settings()
    again.read(chosen.query())
    assert again == chosen
    assert Settings().query() == {}


def test_nothing_about_an_upload_goes_into_the_url():
    assert Settings(UPLOAD, "nb", 2.0, (0.0, 3.0), protect=(1,), plus=1).query() == {
        "learner": "nb",
        "beta": "2",
    }


def test_another_data_set_keeps_beta_and_drops_what_named_its_classes():
    chosen = Settings("yeast", beta=2.0, floors=(1.0,), protect=(9,), merge=((1, 2),))
    chosen.choose_data("iris")
    assert chosen == Settings("iris", beta=2.0)
