"""Checks count each later case once, add up, and raise the alarm as seldom as they say."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats

import ndcore as nd
from ndcore.choosing.monitoring import log_evidence
from ndcore.cli import main
from ndcore.export.report import write_report


def ward(n, seed, shift=0):
    """``shift`` lowers the marker of the ill, so that they look well."""
    rng = np.random.default_rng(seed)
    ill = rng.random(n) < 0.4
    return pd.DataFrame(
        {
            "case_id": [f"C{seed}-{i:04}" for i in rng.permutation(n)],
            "marker": (ill * (2 - shift) + rng.normal(size=n)).round(4),
            "age": (50 + 5 * ill + rng.normal(0, 9, n)).round(2),
            "site": rng.choice(["North", "South"], n),
            "state": np.where(ill, "ill", "well"),
        }
    )


DATA = nd.read_dataset(ward(1000, 0))
WORK = nd.analyse(DATA, need=nd.RecallNeed(0.95))


def hits(work, rows):
    answers = work.predict(rows)
    return np.array([answers.loc[i, f"in({label})"] for i, label in enumerate(rows["state"])])


@pytest.mark.parametrize(("misses", "rows", "allowed"), [(0, 30, 0.05), (9, 60, 0.1), (2.5, 8, 0.3)])
def test_the_evidence_is_the_mean_likelihood_ratio(misses, rows, allowed):
    prior = stats.beta(1, max(1, 1 / (2 * allowed) - 1))

    def weighted(p):
        return prior.pdf(p) * (p / allowed) ** misses * ((1 - p) / (1 - allowed)) ** (rows - misses)

    expected = integrate.quad(weighted, allowed, 1)[0] / prior.sf(allowed)
    assert np.exp(log_evidence(misses, rows, allowed)) == pytest.approx(expected)


def test_looking_after_every_row_seldom_gives_a_false_alarm():
    misses = (np.random.default_rng(0).random((600, 500)) < 0.05).cumsum(axis=1)
    assert (log_evidence(misses, np.arange(1, 501), 0.05) >= np.log(20)).any(axis=1).mean() <= 0.05


@pytest.mark.parametrize(
    ("n", "shift", "verdict"), [(12, 0, "too few"), (900, 0, "holds"), (300, 2, "below")]
)
def test_verdicts(n, shift, verdict):
    check = WORK.check(rows := ward(n, 1, shift))
    assert (check.verdict, check.overall.cases) == (verdict, n)
    assert check.overall.recall == pytest.approx(hits(WORK, rows).mean())
    assert list(check.moved.index) == ["marker"] * bool(shift)


def test_a_protected_class_has_its_own_verdict():
    work = nd.analyse(DATA, need=nd.RecallNeed(0.98, protect=["ill"]))
    check = work.check(rows := ward(400, 1, shift=1.5))
    assert check.table.loc["ill", "recall"] == pytest.approx(hits(work, rows)[rows["state"] == "ill"].mean())
    assert check.table["verdict"].dropna().to_dict() == {"ill": "below"}
    assert str(check).startswith("Recall is below the target for 'ill'")


def test_files_add_up_and_are_saved_with_the_analysis():
    first, second = ward(100, 1), ward(150, 2)
    WORK.save(file := io.BytesIO(), check=WORK.check(first))
    assert nd.load(file).check(second).overall == WORK.check(pd.concat([first, second])).overall
    assert nd.load(file).check().rows == 100


@pytest.mark.parametrize("columns", [[], ["case_id"]])
def test_each_case_counts_once_and_training_rows_never(columns):
    new = ward(200, 1)
    again = pd.concat([new[150:], ward(1000, 0)[:70], ward(30, 2)])
    check = WORK.check(new.drop(columns=columns), again.drop(columns=columns))
    assert check.rows == 230
    assert "Left out 70 rows that the decision was made on." in check.notes


def test_labels_that_come_later_complete_their_cases():
    new = ward(200, 1)
    assert WORK.check(new.drop(columns="state"), new).overall == WORK.check(new).overall


def test_without_labels_it_names_the_columns_that_moved():
    new = ward(400, 1).drop(columns="state")
    assert WORK.check(new).moved.empty
    check = WORK.check(new.assign(age=new["age"] * 12, site="East"))
    assert (set(check.moved.index), check.labelled, check.sizes_moved) == ({"age", "site"}, 0, True)
    assert "no true classes yet" in str(check)


def test_earlier_files_do_not_hide_a_change_in_the_last():
    assert list(WORK.check(ward(3000, 1), ward(300, 2, shift=2)).moved.index) == ["marker"]


def test_labels_under_another_name_are_asked_about():
    new = ward(100, 1).rename(columns={"state": "outcome"})
    with pytest.raises(ValueError, match="outcome"):
        WORK.check(new)
    assert WORK.check(new, target="outcome").labelled == 100


@pytest.mark.parametrize("written", ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d/%m/%Y %H:%M"])
def test_dates_give_recall_over_time(written):
    new = pd.concat([ward(300, 1), ward(300, 2, shift=2)], ignore_index=True)
    days = pd.Series(pd.to_datetime(["2026-01-20", "2026-02-03"]).repeat(300))
    periods = WORK.check(new.assign(seen=days.dt.strftime(written)).to_csv(index=False).encode()).periods
    assert periods["verdict"].to_dict() == {"2026-01-20": "holds", "2026-02-03": "below"}
    assert periods["recall"].tolist() == pytest.approx(hits(WORK, new).reshape(2, -1).mean(axis=1))


def test_a_group_is_one_case():
    def visits(n, seed):
        return ward(n, seed).drop(columns="case_id").assign(patient=[f"{seed}p{i // 5}" for i in range(n)])

    work = nd.analyse(
        nd.read_dataset(visits(400, 0), target="state", group="patient"), need=nd.RecallNeed(0.9)
    )
    assert work.check(visits(200, 1)).overall.cases == 40


def test_the_report_leads_with_the_outcome_and_has_the_note_and_the_check():
    WORK.save(file := io.BytesIO(), note="<i>Agreed</i>", check=WORK.check(ward(300, 1, shift=2)))
    page = write_report(nd.load(file))
    assert "&lt;i&gt;Agreed" in page
    assert "Recall is below the target." in page


def test_the_commands_choose_save_predict_and_check(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, rows in {"old": ward(1000, 0), "good": ward(900, 1), "bad": ward(900, 2, shift=2)}.items():
        rows.to_csv(f"{name}.csv", index=False)

    def run(line):
        return main(line.split()), capsys.readouterr().out

    assert run("choose old.csv --recall 0.95 --save ward.ndcore")[0] == 0
    assert run("predict ward.ndcore good.csv") == run("predict old.csv good.csv --recall 0.95")
    status, said = run("check ward.ndcore good.csv --save")
    assert (status, said.splitlines()[0]) == (0, "Recall holds.")
    status, said = run("check ward.ndcore bad.csv")
    assert status == 1
    assert "of 1,800 cases" in said
    assert nd.load("ward.ndcore").check().rows == 900


def test_an_id_that_comes_again_with_other_values_is_another_case():
    first, second = ward(100, 1, shift=2), ward(100, 2)
    assert WORK.check(first, second.assign(case_id=first["case_id"])).rows == 200
    assert WORK.check(second.assign(case_id=ward(1000, 0)["case_id"][:100])).rows == 100


def test_a_corrected_row_is_known_by_its_id():
    first = ward(100, 1)
    assert WORK.check(first, first.assign(age=first["age"].mask(first.index < 5, 50))).rows == 100


def test_growing_exports_of_a_few_categories_count_each_case_once():
    def coarse(n, seed):
        rows = ward(n, seed)
        return rows[["site", "state"]].assign(marker=np.where(rows["marker"] > 1, "high", "low"))

    work, new = nd.analyse(nd.read_dataset(coarse(150, 0), target="state")), coarse(200, 1)
    assert work.check(new[:100], new[:150], new).rows == 200
    assert work.check(new, new.drop(columns="state")).labelled == 200
    assert work.check(pd.concat([coarse(150, 0), new[:10]])).rows == 10
    assert work.check(new, coarse(200, 2)).rows == 400


def test_a_label_that_is_still_awaited_is_no_miss_and_a_file_of_strange_labels_is_refused():
    new = ward(100, 1)
    assert WORK.check(new.assign(state=new["state"].mask(new.index < 30, "pending"))).labelled == 70
    with pytest.raises(ValueError, match="Most labels"):
        WORK.check(ward(500, 2), new.assign(state=new["state"].str[0]))


def test_our_own_answers_are_not_taken_for_labels():
    assert WORK.check(WORK.predict(ward(50, 1).drop(columns="state"))).labelled == 0


def test_the_target_by_position_counts_the_files_columns():
    assert WORK.check(ward(50, 1).rename(columns={"state": "truth"}), target=4).labelled == 50


def test_periods_go_by_the_latest_dates_in_any_mix_of_spellings():
    seen = ["13.01.2026", "2026-01-03"] * 25
    check = WORK.check(ward(50, 1).assign(born="1960-05-01", seen=seen).to_csv(index=False).encode())
    assert list(check.periods.index) == ["2026-01-03", "2026-01-13"]


def test_a_class_with_a_floor_is_checked_without_a_need_and_over_time():
    new = ward(400, 1, shift=1).assign(seen="2026-01-03")
    check = WORK.revised(beta=0, floors={"ill": 4}).check(new.to_csv(index=False).encode())
    assert (check.table.loc["ill", "verdict"], *check.periods["verdict"]) == ("below", "below")


def test_saving_destroys_no_other_work(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ward(200, 0).to_csv("old.csv", index=False)
    with pytest.raises(ValueError, match="another kind of file"):
        WORK.save("old.csv")
    lines = ["old.csv --recall 0.9", "old.csv", "a.ndcore --no-data", "a.ndcore --protect ill"]
    assert [main(f"choose {line} --save a.ndcore".split()) for line in lines] == [0, 2, 2, 0]
    assert nd.load("a.ndcore").specification.need == nd.RecallNeed(0.9, protect=["ill"])


def test_without_its_table_an_analysis_takes_no_other_learner():
    WORK.save(file := io.BytesIO(), with_data=False)
    with pytest.raises(ValueError, match="takes the table"):
        nd.load(file).revised(learner="rbf")
