import io
import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

POINTS = "data.filter(t => t.mode == 'markers').map(t => t.x.length)"


def test_the_band_follows_the_drag(visitor):
    visitor.open("/bands")
    assert visitor.chart("band").locator(".textpoint").all_text_contents() == [
        "{−}",
        "{−, +}",
        "{+}",
        "1/3",
        "2/3",
    ]
    both, sent = visitor.figure("both").inner_text(), len(visitor.sent)
    with visitor.dragging(2):
        expect(visitor.figure("cost")).to_have_text("0.167")
        expect(visitor.figure("both")).not_to_have_text(both)
        assert visitor.drawn("loss", "data[1].x")[1:3] == pytest.approx([1 / 6, 5 / 6], abs=1e-4)
        assert visitor.drawn("band", "data[1].x")[1:3] == pytest.approx(np.log([1 / 5, 5]), abs=1e-3)
        assert len(visitor.sent) == sent
    visitor.tap("Show the truth")
    expect(visitor.chart("band")).to_contain_text("Bayes boundary")


def test_bands_on_two_classes_of_real_data(visitor):
    visitor.open("/bands?dataset=iris&learner=svm")
    visitor.sees("probability of Iris-virginica")
    visitor.sees("100 rows")
    expect(visitor.chart("band")).to_contain_text("discriminant")
    visitor.pick("Class −", "All the rest")
    visitor.sees("150 rows")


def test_the_set_map_grows_during_the_drag_and_tells_what_is_under_the_pointer(visitor):
    visitor.open("/regions")
    area = "data[0].text.flat().filter(set => set == 'A or B').length"
    before, sent = visitor.drawn("sets", area), len(visitor.sent)
    pixels = visitor.chart("sets").screenshot()
    with visitor.dragging(4):
        assert visitor.drawn("sets", area) > 2 * before > 0
        assert visitor.chart("sets").screenshot() != pixels
        assert len(visitor.sent) == sent
    visitor.page.mouse.move(*visitor.spot("sets", 0.5, 0.25), steps=3)
    expect(visitor.chart("sets").locator(".hovertext")).to_contain_text(re.compile(r"A or B.*\d+%"))
    visitor.tap("Lay the answers over U")
    expect(visitor.chart("sets")).to_contain_text("Edge of U")


def test_points_are_added_removed_and_undone_and_the_zoom_survives(visitor):
    visitor.open("/regions")
    certain = visitor.figure("certain").inner_text()
    mouse = visitor.page.mouse
    mouse.move(*visitor.spot("regions", -1.5, 1.6))
    mouse.down()
    mouse.move(*visitor.spot("regions", 1, -0.4), steps=4)
    mouse.up()
    visitor.settle()
    zoom = visitor.drawn("regions", "layout.xaxis.range")
    assert zoom[1] < 1.5

    visitor.click_chart("regions", -0.6, 0.9)
    expect(visitor.figure("certain")).not_to_have_text(certain)
    assert visitor.drawn("regions", POINTS) == [200, 201]
    added = visitor.drawn(
        "regions", "data.filter(t => t.mode == 'markers').map(t => [t.x.at(-1), t.y.at(-1)])[1]"
    )
    assert added == pytest.approx([-0.6, 0.9], abs=0.02)
    visitor.tap("Remove")
    visitor.click_chart("regions", *added)
    expect(visitor.figure("certain")).to_have_text(certain)
    visitor.press("Undo")
    assert visitor.drawn("regions", POINTS) == [200, 201]
    visitor.press("Reset")
    visitor.pick("Family", "Half-planes")
    visitor.sees("The sides are exact")
    assert visitor.drawn("regions", POINTS) == [200, 200]
    assert visitor.drawn("regions", "layout.xaxis.range") == pytest.approx(zoom)


def test_each_use_of_u_is_measured(visitor):
    visitor.open("/regions?dataset=ring&truth=1&learner=nb")
    expect(visitor.chart("regions")).to_contain_text("True U")
    visitor.sees(re.compile(r"Rejecting U leaves \d"))
    for tab, effect in [
        ("Repair", r"fixes \d"),
        ("Prune", r"keeps \d+ of 400 rows"),
        ("Query", r"the error by \d"),
    ]:
        visitor.press(tab, role="tab")
        visitor.sees(re.compile(effect))


def test_a_map_of_real_data_says_what_it_was_trained_on(visitor):
    visitor.open("/regions?dataset=iris")
    visitor.sees("trained on these two axes alone")
    visitor.pick("Axes", "petal_length")
    visitor.pick("Against", "petal_width")
    expect(visitor.chart("sets")).to_contain_text("petal_width")


@pytest.mark.parametrize("path", ["/?", "/?dataset=vowel&", "/bands?truth=1&", "/choose?", "/lessons?"])
def test_a_dragged_chart_looks_like_one_drawn_afresh(visitor, path):
    def pictures():
        charts = visitor.page.locator(".nd-live").first.locator("[data-chart]").all()
        return [np.asarray(Image.open(io.BytesIO(chart.screenshot())), dtype=int) for chart in charts]

    visitor.open(f"{path}beta=0.5")
    with visitor.dragging(1.5):
        pass
    dragged = pictures()
    visitor.open(f"{path}beta=1.5")
    for one, other in zip(dragged, pictures(), strict=True):
        assert np.count_nonzero(np.abs(one - other).max(axis=2) > 40) < 20
