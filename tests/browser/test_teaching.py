import pytest
from playwright.sync_api import expect

from pages.ui.panels.course import LESSONS

PATHS = [
    "/",
    "/data",
    "/bands",
    "/regions",
    "/choose",
    "/predict",
    "/check",
    "/compare?learners=logistic,nb",
    "/paper",
    "/lessons",
]


def test_the_five_lessons_make_one_route(visitor):
    visitor.open("/lessons?dataset=yeast&learner=svm")
    visitor.press("Why answer with a set?", role="link")
    for number, lesson in LESSONS.items():
        expect(visitor.page.locator("h1")).to_have_text(f"Lesson {number} of 5: {lesson.title}")
        expect(visitor.page.locator("[data-chart] .main-svg").first).to_be_visible()
        assert f"dataset={lesson.setup['dataset']}" in visitor.page.url
        assert "learner=svm" not in visitor.page.url
        expect(visitor.page.get_by_text(lesson.answer[:40])).to_have_count(0)
        visitor.press(lesson.choices[lesson.right], role="radio")
        visitor.sees(f"Right. {lesson.answer[:40]}")
        visitor.press("Next lesson", role="link") if number < 5 else visitor.press("Leave the lessons")
    expect(visitor.page.locator("h1")).to_have_text("Where is the answer certain?")


def test_the_first_lesson_starts_from_three_probabilities(visitor):
    visitor.open("/lessons?lesson=1")
    visitor.sees("At β = 0 the answer is “A”")
    with visitor.dragging(1):
        visitor.sees("the answer is “A or B”. By these probabilities it holds the true class 95.0%")
    visitor.page.get_by_role("slider", name="Probability of C").press("End")
    visitor.sees("the answer is “C”")
    visitor.click_chart("sets", -1.5, -1)
    visitor.sees("the answer is “B”")


def test_presenting_enlarges_the_charts_and_hides_the_other_controls(visitor):
    visitor.open()
    height = visitor.chart("curves").bounding_box()["height"]
    visitor.open("/?present=1")
    assert visitor.chart("curves").bounding_box()["height"] > 1.2 * height
    expect(
        visitor.page.locator("[data-testid=stSidebar], [role=tab], [data-testid=stTopNavLink]")
    ).to_have_count(0)
    with visitor.dragging(2):
        visitor.has_beta("2")


@pytest.mark.parametrize("path", PATHS)
def test_every_page_fits_a_phone_in_the_dark(new_visitor, path):
    visitor = new_visitor(viewport={"width": 390, "height": 844}, color_scheme="dark")
    visitor.open(path)
    assert visitor.page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
    for chart in visitor.page.locator("[data-chart]").all():
        assert chart.bounding_box()["width"] > 300
        assert int(chart.evaluate("chart => chart.layout.font.color").strip("rgb(").split(",")[0]) > 200


def test_the_keyboard_alone_reaches_the_data_beta_and_the_next_page(visitor):
    def tab_to(target):
        for _ in range(60):
            visitor.page.keyboard.press("Tab")
            if target.evaluate("element => element === document.activeElement"):
                return
        raise AssertionError("Tab never gets there.")

    visitor.open()
    tab_to(visitor.page.get_by_role("combobox", name="Data set"))
    visitor.page.keyboard.type("yeast")
    visitor.page.keyboard.press("ArrowDown")
    visitor.page.keyboard.press("Enter")
    visitor.sees("1,484 rows")
    tab_to(visitor.slider)
    visitor.page.keyboard.press("Home")
    visitor.sees("names just one class")
    tab_to(visitor.page.get_by_test_id("stTopNavLink").filter(has_text="Regions").first)
    visitor.page.keyboard.press("Enter")
    visitor.sees("Where is the answer certain?")
    visitor.settle()
    tab_to(visitor.page.get_by_role("button", name="Tolerance and capacity"))
    visitor.page.keyboard.press("Enter")
    tab_to(visitor.page.get_by_role("button", name="Click there"))
    visitor.page.keyboard.press("Enter")
    expect(visitor.page.get_by_role("button", name="Undo")).to_be_enabled()
