import pytest
from playwright.sync_api import expect

from ndcore.scenes.lessons import LESSONS
from tests.browser.lessons import drag_the_case, fits_the_screen, play_a_round, shows_no_answer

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


def test_the_lessons_make_one_route(visitor):
    visitor.open("/lessons?dataset=yeast&learner=svm")
    visitor.press("Why answer with a set?", role="link")
    for number, lesson in LESSONS.items():
        expect(visitor.page.locator("h1")).to_have_text(f"Lesson {number} of 7: {lesson.title}")
        expect(visitor.page.locator("[data-chart] .main-svg").first).to_be_visible()
        assert f"dataset={lesson.setup['dataset']}" in visitor.page.url
        assert "learner=svm" not in visitor.page.url
        shows_no_answer(visitor, lesson)
        visitor.answer(lesson)
        visitor.sees(f"Right. {lesson.answer[:40]}")
        visitor.press("Next lesson", role="link") if number < 7 else visitor.press("Leave the lessons")
    expect(visitor.page.locator("h1")).to_have_text("Which β fits my needs?")


def test_the_first_lesson_has_a_case_to_drag_and_outlives_a_reload(visitor):
    visitor.open("/lessons?lesson=1")
    drag_the_case(visitor)
    visitor.answer(LESSONS[1])
    visitor.page.reload()
    visitor.sees("Right.")
    visitor.has_beta("1")


def test_a_round_against_the_model(visitor):
    visitor.open("/lessons?lesson=6")
    visitor.answer(LESSONS[6])
    play_a_round(visitor)


@pytest.mark.parametrize("number", LESSONS)
def test_a_lesson_fits_a_projector(new_visitor, number):
    visitor, lesson = new_visitor(viewport={"width": 1280, "height": 720}), LESSONS[number]
    visitor.open(f"/{lesson.page.replace('explore', '')}?lesson={number}&present=1")
    visitor.answer(lesson)
    fits_the_screen(visitor, number)


def test_each_route_is_named_and_leads_from_page_to_page(visitor):
    visitor.open()
    labels = visitor.page.get_by_test_id("stTopNavLinkContainer").evaluate_all(
        "links => links.map(link => getComputedStyle(link, '::before').content)"
    )
    assert {'"Learn:"', '"Decide on your data:"'} <= set(labels)
    for route, pages in {
        "Learn": ["Bands", "Regions", "Lessons", "Paper"],
        "Decide on your data": ["Data", "Explore", "Choose β", "Compare", "Predict", "Check"],
    }.items():
        for title in pages:
            visitor.press(f"{route}: on to {title}", role="link")
            expect(visitor.page).to_have_title(f"{title} · ndcore")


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
    tab_to(visitor.page.get_by_role("tab").first)
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        visitor.page.keyboard.press(key)
        visitor.settle()
    tab_to(visitor.page.get_by_role("button", name="Add it"))
    visitor.page.keyboard.press("Enter")
    expect(visitor.page.get_by_role("button", name="Undo")).to_be_enabled()
