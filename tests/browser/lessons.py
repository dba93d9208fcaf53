"""What a lesson must do, in the dashboard and on the static site alike."""

import re

import pytest
from playwright.sync_api import expect

from ndcore.scenes.lessons import LESSONS

# What each lesson's text tells the student to use.
CONTROLS = {
    **{number: ["β"] for number in (1, 2, 3, 7)},
    4: ["Recalibrate the probabilities"],
    5: ["Add ", "Allow a few errors"],
    6: ["Iris-setosa", "Your score"],
}


def shows_no_answer(visitor, lesson):
    expect(visitor.page.get_by_text(lesson.answer[:40])).to_be_hidden()
    if lesson.early:
        expect(visitor.page.locator("[data-chart]")).to_have_count(len(lesson.early))
        expect(visitor.page.locator(".nd-readouts dd, .nd-slider")).to_have_count(0)


def fits_the_screen(visitor, number):
    page, lesson = visitor.page, LESSONS[number]
    page.locator("[data-chart] .main-svg").first.wait_for()
    controls = [page.locator("label, button, dt").filter(has_text=text).first for text in CONTROLS[number]]
    texts = [page.get_by_text(text).first for text in (lesson.question, lesson.answer[-30:])]
    for part in (page.locator("h1"), *texts, *controls, *page.locator("[data-chart]").all()):
        expect(part).to_be_in_viewport(ratio=0.999)


def drag_the_case(visitor):
    sentence, fills = visitor.figure("sentence"), visitor.chart("probabilities").locator(".point path")
    expect(sentence).to_contain_text("At β = 0 the answer is “A”")
    expect(fills.nth(1)).to_have_css("fill-opacity", "0")
    with visitor.dragging(1):
        expect(sentence).to_contain_text("“A or B”, which holds the true class 95 times in 100")
        expect(fills.nth(1)).to_have_css("fill-opacity", "1")
    visitor.drag_chart("triangle", (0.26, 0.41), (0.9, 0.05))
    expect(sentence).to_contain_text("the answer is “C”")
    visitor.chart("triangle").press("ArrowLeft")
    assert visitor.drawn("triangle", "data.at(-1).x[0]") == pytest.approx(0.88, abs=0.008)


def play_a_round(visitor):
    """Name two species each time, with a reload half way."""
    page, score = visitor.page, 0
    for case in range(1, 11):
        expect(visitor.figure("caption")).to_contain_text(f"Flower {case} of 10")
        expect(page.get_by_role("button", name="Answer", exact=True)).to_be_disabled()
        for name in ("Iris-versicolor", "Iris-virginica"):
            page.get_by_role("checkbox", name=name).check()
        page.get_by_role("button", name="Answer", exact=True).click()
        score += 2 / 3 * (not page.locator(".nd-result").inner_text().startswith("It is Iris-setosa"))
        expect(visitor.figure("you")).to_have_text(f"{score:.2f}")
        if case == 5:
            page.reload()
            visitor.answer(LESSONS[6])
        if case < 10:
            page.get_by_role("button", name="Next flower").click()
    expect(visitor.figure("caption")).to_contain_text(re.compile(rf"(wins?|draw), {score:.2f} to \d"))
    page.get_by_role("button", name="Play ten more").click()
    expect(visitor.figure("you")).to_have_text("0.00")
