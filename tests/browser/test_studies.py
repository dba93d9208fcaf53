import re

from playwright.sync_api import expect


def test_learners_and_rules_side_by_side(visitor):
    visitor.open("/compare?learners=logistic,nb&rare=1")
    visitor.sees(re.compile("Logistic regression has the best F1.*beyond the noise"))
    expect(visitor.page.locator("[data-chart=curves]")).to_have_count(2)
    visitor.tap("Recalibrate the probabilities")
    visitor.sees("Brier change")
    visitor.press("Rules", role="tab")
    assert visitor.chart("rules").locator(".legendtext").all_text_contents() == [
        "In use",
        "Fβ",
        "Single answer",
        "Conformal LAC",
        "RAPS",
    ]
    for rule in (
        "Top r",
        "λ threshold",
        "Chow's reject rule",
        "Conformal APS",
        "Naive credal classifier (another model)",
    ):
        visitor.tap(rule)
    expect(visitor.chart("rules").locator(".legendtext")).to_have_count(10)
    size = visitor.drawn("rules", "data[0].x[0]")
    with visitor.dragging(3):
        assert visitor.drawn("rules", "data[0].x[0]") > size


def test_the_paper_opens_on_stored_results_and_recomputes(visitor):
    visitor.open("/paper")
    visitor.sees("Stored results of “ndcore study")
    for tab, text in [
        ("Tables 4–8", "then the paper's"),
        ("Wins and tests", "Wilcoxon"),
        ("A better learner", "14 UCI sets"),
    ]:
        visitor.press(tab, role="tab")
        visitor.sees(text)
    for tab in ("Figure 2", "Figure 3"):
        visitor.press(tab, role="tab")
        expect(visitor.page.locator(".js-plotly-plot:visible")).to_have_count(6)
    visitor.press("Recompute", role="tab")
    visitor.press("Recompute")
    visitor.sees(re.compile(r"Recomputed iris: F1 differs from the stored run by at most 0\.[0-4]"))


def test_a_cancelled_recomputation_starts_again_from_its_own_button(visitor):
    visitor.open("/paper")
    visitor.press("Recompute", role="tab")
    visitor.pick("Data set to recompute", "letter")
    for _ in range(2):
        visitor.page.get_by_role("button", name="Recompute").click()
        visitor.page.get_by_role("button", name="Cancel").click()
        visitor.sees("cancelled")
        visitor.settle()
