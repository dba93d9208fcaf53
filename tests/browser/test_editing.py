"""Adding, moving and removing the points of a map."""

import pytest
from playwright.sync_api import expect

from benchmarks.driving import free_port, serve
from ndcore.scenes.lessons import LESSONS
from tests.browser.visitor import wait_for

TRACES = "data.filter(t => t.meta !== undefined)"


def counts(visitor):
    return visitor.drawn("regions", f"{TRACES}.map(t => t.x.length)")


def last_point(visitor):
    return visitor.drawn("regions", f"{TRACES}.map(t => [t.x.at(-1), t.y.at(-1)])[1]")


def test_points_are_added_dragged_removed_and_undone_and_the_zoom_survives(visitor):
    visitor.open("/regions")
    certain = visitor.figure("certain").inner_text()
    visitor.drag_chart("regions", (-1.7, 1.2), (0.5, -0.6))
    zoom = visitor.drawn("regions", "layout.xaxis.range")
    assert zoom[1] < 1

    visitor.click_chart("regions", -1, 0)
    expect(visitor.figure("certain")).not_to_have_text(certain)
    assert counts(visitor) == [200, 201]
    assert last_point(visitor) == pytest.approx([-1, 0], abs=0.02)
    visitor.drag_chart("regions", last_point(visitor), (-1.5, 1))
    visitor.sees("Moved 1 point of “B”.")
    assert last_point(visitor) == pytest.approx([-1.5, 1], abs=0.02)
    visitor.press("Remove", role="radio")
    visitor.click_chart("regions", -1.5, 1)
    expect(visitor.figure("certain")).to_have_text(certain)
    visitor.press("Undo")
    assert counts(visitor) == [200, 201]
    visitor.press("Reset")
    visitor.press("Shape of the regions", role="tab")
    visitor.pick("Family", "Half-planes")
    visitor.sees("The regions are exact")
    assert counts(visitor) == [200, 200]
    assert visitor.drawn("regions", "layout.xaxis.range") == pytest.approx(zoom)


def test_a_tap_is_one_edit_and_a_swipe_or_the_right_button_is_none(new_visitor):
    visitor = new_visitor(has_touch=True, is_mobile=True, viewport={"width": 420, "height": 800})
    visitor.open("/regions")
    visitor.touch(visitor.spot("regions", -1.5, 1))
    assert counts(visitor) == [200, 201]
    x, y = visitor.spot("regions", -1.5, 1)
    visitor.touch((x, y), (x, y + 30), (x, y + 80))
    visitor.click_chart("regions", 1, 0, button="right")
    assert counts(visitor) == [200, 201]
    assert last_point(visitor) == pytest.approx([-1.5, 1], abs=0.03)
    visitor.press("Move", role="radio", exact=True)
    visitor.touch(*(visitor.spot("regions", x, 1) for x in (-1.5, -1, 0, 1.5)))
    assert last_point(visitor) == pytest.approx([1.5, 1], abs=0.03)


def test_a_typed_point_lands_where_it_was_typed(visitor):
    visitor.open("/regions")
    visitor.press("Type a point", role="tab")
    visitor.pick("Class of the point", "B")
    visitor.page.get_by_label("Across").fill("-1.25")
    visitor.page.get_by_label("Up", exact=True).fill("0.5")
    visitor.press("Add it")
    assert last_point(visitor) == [-1.25, 0.5]


@pytest.mark.parametrize("knob", ["noise", "axes"])
def test_edits_wait_for_the_visitor_to_come_back(visitor, knob):
    visitor.open("/regions" if knob == "noise" else "/regions?dataset=iris")
    visitor.click_chart("regions", 0, 0)
    edited = counts(visitor)
    for key, axes in (("ArrowRight", "Principal components"), ("ArrowLeft", "Discriminant axes")):
        if knob == "noise":
            visitor.page.get_by_role("slider", name="Noise or overlap").press(key)
        else:
            visitor.pick("Axes", axes)
        visitor.sees("Your edits of other maps are kept" if key == "ArrowRight" else "Added a point")
        visitor.settle()
    assert counts(visitor) == edited
    expect(visitor.page.get_by_role("button", name="Undo")).to_be_enabled()


def test_a_restart_does_not_replay_old_clicks(new_visitor):
    port = free_port()
    with serve(port=port) as first:
        visitor = new_visitor(first.url)
        visitor.open("/regions")
        visitor.click_chart("regions", -1, 0)
        visitor.click_chart("regions", -1, 0.5)
        visitor.press("Reset")
    with serve(port=port) as second:
        visitor.page.locator("[data-test-connection-state=CONNECTED]").wait_for()
        wait_for(lambda: "'regions'" in second.log.read_text())
        visitor.settle()
        visitor.click_chart("regions", 1, 0)
        assert counts(visitor) == [200, 201]
        visitor.page.close()


def test_a_double_click_adds_one_point_and_a_lesson_keeps_its_edits_to_itself(visitor):
    visitor.open("/regions")
    visitor.page.mouse.dblclick(*visitor.spot("regions", -1.5, 1))
    visitor.sees("Added a point")
    visitor.go("Lessons")
    visitor.press("How certain", role="link")
    visitor.answer(LESSONS[5])
    assert counts(visitor) == [200, 200]
    visitor.click_chart("regions", -1, 0)
    visitor.press("Reset")
    visitor.press("Leave the lessons")
    assert counts(visitor) == [200, 201]
