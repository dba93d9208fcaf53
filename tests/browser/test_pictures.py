import io
import re
from itertools import combinations, pairwise

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import ndcore as nd


def overlap(one, other):
    return all(
        one[at] < other[at] + other[size] and other[at] < one[at] + one[size]
        for at, size in (("x", "width"), ("y", "height"))
    )


def test_the_band_follows_the_drag(visitor):
    visitor.open("/bands")
    assert visitor.chart("band").locator(".textpoint").all_text_contents() == [
        "A",
        "both",
        "B",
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
    visitor.pick("Against", "All the rest")
    visitor.sees("150 rows")


def test_the_set_map_grows_during_the_drag_and_tells_what_is_under_the_pointer(visitor):
    visitor.open("/regions?dataset=moons")
    visitor.press("Answers at β", role="radio")
    pointed = "dispatchEvent(new Event('pointerdown')) && chart."  # The cells get their words for a pointer.
    area = pointed + "data[0].text.flat().filter(set => set == 'A or B').length"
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


def test_u_shrinks_during_the_drag_of_the_error(visitor):
    visitor.open("/regions?dataset=moons")
    visitor.press("Allow a few errors", role="radio")
    certain, sent = float(visitor.figure("certain").inner_text()[:-1]), len(visitor.sent)
    with visitor.dragging(9, "Errors allowed"):
        assert float(visitor.figure("certain").inner_text()[:-1]) > certain + 3
        assert len(visitor.sent) == sent
    assert "error=9" in visitor.page.url


def test_each_use_of_u_is_measured(visitor):
    visitor.open("/regions?dataset=ring&truth=1&learner=nb")
    expect(visitor.chart("regions")).to_contain_text("True U")
    for tab, effect in [
        ("Reject", r"Rejecting U leaves \d"),
        ("Repair", r"fixes \d"),
        ("Prune", r"U holds \d+ of the 400 training rows"),
        ("Query", r"the error by \d"),
    ]:
        visitor.press(tab, role="tab")
        visitor.sees(re.compile(effect))


def test_a_map_of_real_data_says_what_it_was_trained_on(visitor):
    visitor.open("/regions?dataset=iris")
    visitor.sees("trained on these two axes alone")
    visitor.pick("Axes", "petal_length")
    visitor.pick("Second axis", "petal_width")
    expect(visitor.chart("regions")).to_contain_text("petal_width")


@pytest.mark.parametrize("width", [1366, 390])
@pytest.mark.parametrize("name", ["car", "yeast", "ecoli", "five_blobs"])
def test_a_maps_names_are_whole_and_apart_and_its_legend_has_every_class(new_visitor, name, width):
    visitor = new_visitor(viewport={"width": width, "height": 800})
    visitor.open(f"/regions?dataset={name}&map=answers")
    chart = visitor.chart("sets")
    plot = chart.locator(".nsewdrag").first.bounding_box()
    boxes = [
        each.bounding_box() for each in chart.locator(".tracenames .textpoint").all() if each.is_visible()
    ]
    assert len(boxes) >= 2
    assert all(plot["x"] <= box["x"] <= plot["x"] + plot["width"] - box["width"] for box in boxes)
    assert not any(overlap(*two) for two in combinations(boxes, 2))
    classes = nd.make_toy(name).names if name == "five_blobs" else nd.load_dataset(name).names
    assert {*classes, "2 classes"} <= set(chart.locator(".legendtext").all_text_contents())


def test_the_matrix_scrolls_on_a_phone_and_keeps_its_names_apart(new_visitor):
    visitor = new_visitor(viewport={"width": 390, "height": 800})
    visitor.open("/?dataset=glass")
    boxes = [each.bounding_box() for each in visitor.chart("matrix").locator(".xtick text").all()]
    assert len(boxes) > 10
    assert not any(overlap(*two) for two in pairwise(boxes))


def test_old_figures_are_dimmed_while_new_ones_are_on_their_way(visitor):
    visitor.open("/regions?dataset=sonar&family=mlp")
    charts = visitor.page.locator(".nd-charts")
    expect(charts).to_have_css("opacity", "1")
    visitor.page.get_by_role("radio", name="The paper's rule").click()
    visitor.page.wait_for_function("getComputedStyle(document.querySelector('.nd-charts')).opacity < 0.5")
    visitor.settle()
    expect(charts).to_have_css("opacity", "1")


@pytest.mark.parametrize(
    "path",
    [
        *("/?", "/?dataset=letter&", "/bands?truth=1&", "/choose?", "/lessons?", "/predict?dataset=yeast&"),
        *("/compare?", "/regions?dataset=five_blobs&map=answers&", "/regions?dataset=iris&"),
    ],
)
def test_a_dragged_chart_looks_like_one_drawn_afresh(new_visitor, path):
    setting, name, start, ends = (
        ("error", "Errors allowed", 1, (3, 10)) if "iris" in path else ("beta", "β", 0, (1, 3.5))
    )

    def arrive(value):
        visitor = new_visitor()
        visitor.open(f"{path}{setting}={value}")
        if "compare" in path:
            visitor.press("Rules", role="tab")
        return visitor

    def pictures(visitor):
        visitor.page.mouse.move(0, 0)
        charts = visitor.page.locator(".nd-live").first.locator("[data-chart]").all()
        return [np.asarray(Image.open(io.BytesIO(chart.screenshot())), dtype=int) for chart in charts]

    dragger = arrive(start)
    for end in ends:
        with dragger.dragging(end, name):
            pass
        for one, other in zip(pictures(dragger), pictures(arrive(end)), strict=True):
            assert np.count_nonzero(np.abs(one - other).max(axis=2) > 40) < 20


def test_old_figures_stay_dimmed_under_a_long_jobs_progress(visitor):
    visitor.open("/?dataset=waveform")
    recall = visitor.figure("recall").inner_text()
    visitor.page.get_by_role("combobox", name="Learner").fill("Blend")
    visitor.page.get_by_role("option", name="Blend").click()
    expect(visitor.page.get_by_test_id("stProgress")).to_be_visible()
    expect(visitor.page.locator(".nd-live[inert]")).to_have_css("opacity", "0.3")
    expect(visitor.figure("recall")).to_have_text(recall)
    visitor.press("Cancel")


def test_in_the_dark_a_map_fades_to_dark(new_visitor):
    visitor = new_visitor(color_scheme="dark")
    visitor.open("/regions")
    x, y = visitor.spot("regions", -1.7, 1.2)
    assert max(Image.open(io.BytesIO(visitor.page.screenshot())).getpixel((x, y))[:3]) < 60
