"""What the server keeps for each tab, and a saved analysis on the pages."""

import time
from pathlib import Path

import pytest

import ndcore as nd
from app import PAGES
from ndcore.analysis.upload import File, Upload
from pages.ui.state.cache import cached
from pages.ui.state.desk import Desk, Desks
from pages.ui.state.settings import UPLOAD, Settings
from pages.ui.state.upload import NewFile
from tests.analysis.test_checking import ward
from tests.analysis.test_saving import SAVED, forbid_training


def working(seed):
    upload = Upload(File.of("mine.csv", ward(50, seed).to_csv(index=False).encode())).read()
    return Desk(upload=upload, settings=Settings(UPLOAD))


def test_work_expires_on_a_timer():
    desks, desk = Desks(lambda _: False, 0.2, 2**30), working(0)
    desks.use(desk, "first")
    assert desks.claim(desk.token, "second") is desk
    assert desks.claim("another token", "second") is None
    deadline = time.monotonic() + 10
    while desk.upload and time.monotonic() < deadline:
        time.sleep(0.05)
    assert (desk.upload, desk.gone, desks.claim(desk.token, "second")) == (None, "lost", None)


def test_past_the_cap_the_longest_unused_work_goes():
    first, second, third = map(working, range(3))
    desks = Desks(lambda _: False, 3600, int(2.5 * first.nbytes))
    for desk in (first, second, first, third):
        desks.use(desk, "")
    assert [desk.gone for desk in (first, second, third)] == [None, "lost", None]


def test_a_duplicated_tab_gets_work_of_its_own():
    desks, desk = Desks(lambda _: True, 3600, 2**30), working(0)
    desks.use(desk, "first")
    twin = desks.claim(desk.token, "second")
    assert twin.upload is desk.upload
    twin.clear("forgotten")
    assert (twin.token != desk.token, desk.settings.dataset, desk.holds_work) == (True, UPLOAD, True)


def test_forgetting_drops_what_was_computed():
    desk = working(0)
    key = ("anything", desk.upload.key)
    assert cached(key, lambda: "before") == "before"
    desk.clear("forgotten")
    assert cached(key, lambda: "after") == "after"


@pytest.mark.parametrize("file", sorted(SAVED.glob("*.ndcore")), ids=lambda file: Path(file).stem)
def test_a_saved_file_opens_with_its_decision_and_trains_nothing(tab, file, monkeypatch):
    forbid_training(monkeypatch)
    work = nd.load(file)
    tab.open("/", upload=file.read_bytes())
    assert tab.shown("explore")["recall"] == f"{work.scores['recall']:.1%}"
    for page in ("data", "choose", "predict", "check"):
        tab.go(page, record=True)
    again = nd.load(tab.files["Save the analysis"]())
    assert (again.decision, again.note, len(again.checked)) == (work.decision, work.note, len(work.checked))


@pytest.mark.parametrize("page", PAGES)
def test_every_page_works_without_the_table(tab, page):
    tab.open(f"/{page}", upload=(SAVED / "1-without-data.ndcore").read_bytes())
    assert not tab.app.error


def test_a_bundled_set_opens_on_a_worked_example(tab):
    assert "Recall holds." in tab.open("/check").text
    assert "Recall is below the target." in tab.go("check", faulty=True).text


def test_a_look_at_other_data_keeps_the_uploads_settings(tab):
    tab.open("/?beta=0&floors=3,0", upload=ward(100, 0).to_csv(index=False).encode())
    before = tab.shown("explore")
    for name in ("iris", UPLOAD):
        tab.run(tab.app.selectbox("widget-dataset").set_value(name))
    assert (tab.desk.settings.floors, tab.shown("explore")) == ((3, 0), before)


def test_leaving_the_saved_decision_is_said_and_can_be_undone(tab):
    before = tab.open("/", upload=(SAVED / "1-logistic.ndcore").read_bytes()).shown("explore")
    assert "You have changed" not in tab.text
    assert "You have changed" in tab.move_slider(0).text
    assert tab.press("Back to the saved decision").shown("explore") == before


def test_a_file_of_strange_labels_leaves_the_other_files_checked(tab):
    tab.open("/check", upload=ward(400, 0).to_csv(index=False).encode())
    files = [ward(300, 1), ward(50, 2).assign(state="il")]
    (later,) = tab.desk.later.values()
    later += [NewFile(File.of("new.csv", rows.to_csv(index=False).encode())) for rows in files]
    assert "of 300 cases" in tab.go("check", record=True).text
    assert "does not count" in tab.text
    whole, without = (nd.load(tab.files[name]()) for name in ("Save the analysis", "Save without my data"))
    assert (whole.trains, len(whole.checked), without.trains, without.checked) == (True, 1, False, ())
