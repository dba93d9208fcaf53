import re

from playwright.sync_api import expect


def test_each_way_in_sets_the_apps_beta_until_the_slider_moves(visitor):
    visitor.open("/choose")
    expect(visitor.figure("recall")).to_have_text("95.2%")
    visitor.tap("Limit the work")
    expect(visitor.figure("size")).to_have_text("1.50")
    visitor.pick("Limit", "Share of cases")
    visitor.sees("At most 20% of cases")
    visitor.tap("Best score")
    visitor.sees("On rows not used for the search, F1 is")
    visitor.tap("Weigh the costs")
    visitor.has_beta(f"{(200 / 30 - 2) ** 0.5:.4g}")
    visitor.press("Rows whose answer changes", role="tab")
    visitor.sees("differ from the single answer")
    visitor.type_beta(3)
    expect(visitor.page.get_by_role("button", name="Use this β")).to_be_enabled()
    visitor.press("Use this β")
    visitor.has_beta("2.16")


def test_two_costs_give_two_edges_and_three_counts(visitor):
    visitor.open("/choose?dataset=breast_cancer&need=cost")
    visitor.enter("A false alarm costs", 100)
    visitor.sees(
        re.compile(r"malignant is between 15.0% and 70.0%.* \d+ missed, \d+ false alarms? and \d+ referred")
    )
    visitor.sees("Floors under β")
    visitor.enter("A false alarm costs", 50)
    visitor.sees("No β expresses these costs")
    visitor.go("Predict")
    visitor.sees("the edges 0.15 and 0.4")


def test_rare_classes_cannot_be_protected_until_they_are_merged(visitor):
    visitor.open("/choose?dataset=ecoli")
    visitor.pick("For", "imL")
    visitor.sees("“imL” has 2 of the 19 rows that 95% needs, so it takes 17 more")
    visitor.press("Merge the rare classes")
    visitor.sees(
        re.compile(r"This takes a β for each class: .*imL.*\+|This takes a β for each class: .*\+ imL")
    )
    visitor.go("Explore")
    visitor.sees("Floors under β")
    visitor.press("Remove the floors")
    expect(visitor.page.get_by_text("Floors under β:")).to_have_count(0)


def test_single_answers_may_suffice(visitor):
    visitor.open("/choose?dataset=iris&recall=80")
    visitor.sees("Single answers already suffice")


def test_a_finger_that_scrolls_from_the_slider_leaves_the_need_and_one_that_drags_moves_beta(new_visitor):
    visitor = new_visitor(viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True)
    visitor.open("/?follow=1")
    touch, beta = (
        visitor.context.new_cdp_session(visitor.page),
        visitor.slider.get_attribute("aria-valuetext"),
    )

    def swipe(across, up):
        visitor.slider.scroll_into_view_if_needed()
        box = visitor.slider.bounding_box()
        x, y = box["x"] + 0.7 * box["width"], box["y"] + box["height"] / 2
        for step, kind in enumerate(["touchStart", *["touchMove"] * 8]):
            point = {"x": x + across * step, "y": y - up * step}
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        visitor.settle()

    swipe(0, 8)
    visitor.has_beta(beta)
    assert visitor.page.url.endswith("?follow=1")
    swipe(-8, 0)
    expect(visitor.page).to_have_url(re.compile(r"beta=[12]\."))
