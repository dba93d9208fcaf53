"""The check of a decision on later rows: whether its recall holds, and whether the rows have changed."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from ndcore.analysis.checking.batch import Batch
from ndcore.analysis.checking.counting import count_once
from ndcore.analysis.checking.drift import moved_columns, shift
from ndcore.analysis.source import outline_of
from ndcore.analysis.work import Analysis
from ndcore.arrays import Bools, Floats, Ints
from ndcore.choosing.monitoring import Recall, Verdict, judge_recall
from ndcore.choosing.needs import RecallNeed, ScoreNeed
from ndcore.choosing.uncertainty import expected_recall_and_size, wilson
from ndcore.data.labels import MERGED
from ndcore.data.profile import profile_of
from ndcore.data.reading.errors import counted, listing
from ndcore.data.reading.spelling import likeness
from ndcore.posteriors.table import Posteriors
from ndcore.sets.costs import Costs

_MOST_PERIODS = 24
_UNKNOWN = -1


@dataclass(frozen=True, eq=False, repr=False)
class Check:
    """What later rows say of a decision, as ``Analysis.check`` gives it. ``print`` says it in words.

    Attributes
    ----------
    verdict : {"holds", "below", "too few"}
        "below" if any recall with a target is, and "holds" if all do.
    overall : Recall
        The recall of all cases, with its 95% interval, target and verdict.
    table : DataFrame
        The same by class. Only a protected class has a target and a verdict.
    periods : DataFrame
        With dates, the recall in each period, and the verdict on all cases up to its end.
    sizes, sizes_moved : DataFrame and bool
        The share of answers of each size, ``before`` and ``now``, and whether they differ beyond chance.
    moved : DataFrame
        The columns whose values differ from those in training.
    newest : (str, int)
        The name of the last file, and how many of its rows count. ``sizes`` and ``moved`` are of those alone.
    rows, labelled, grouped, wanted, notes, batches
        How many rows count and how many have a label, whether a case is a group, the recalls that were
        asked for, what was left out, and the rows themselves.
    """

    verdict: Verdict
    overall: Recall
    table: pd.DataFrame
    periods: pd.DataFrame
    sizes: pd.DataFrame
    sizes_moved: bool
    moved: pd.DataFrame
    newest: tuple[str, int]
    rows: int
    labelled: int
    grouped: bool
    wanted: tuple[float, ...]
    notes: tuple[str, ...]
    batches: tuple[Batch, ...]

    def __repr__(self) -> str:
        from ndcore.analysis.checking.words import describe_check

        return describe_check(self)


def check_batches(work: Analysis, batches: Sequence[Batch]) -> Check:
    if not batches:
        raise ValueError(
            "There are no rows to check. Give new rows, with their true classes if you have them."
        )
    batches = [b for i, b in enumerate(batches) if not any(_same(b, later) for later in batches[i + 1 :])]
    found = count_once(batches, work.data if work.trains else work.source)
    facts, sets = found.facts, work.decision.sets(work.probabilities(found.X))
    notes = [*(f"{batch.name}: {note}" for batch in batches for note in batch.notes), *found.notes]
    labelled = facts["label"].notna().to_numpy()
    for batch in batches:
        require_known_labels(batch, work.names)
    y = _classes_of(labels := facts["label"][labelled], work.names)
    if len(unknown := labels[y == _UNKNOWN]):
        missed = f"That makes {counted(len(unknown), 'row')} count as missed."
        notes.append(f"The model has no class {listing(unknown.unique(), 5)}. {missed}")
    hits = sets[labelled][np.arange(len(y)), y] & (y != _UNKNOWN)
    groups = facts["group"] if work.grouping != "off" else pd.Series(None, facts.index, "str")
    units = np.where(groups.isna(), -1 - np.arange(len(groups)), pd.factorize(groups)[0])
    targets, overall_target = _targets(work)

    def recall_of(rows: Bools, target: float | None = None) -> Recall:
        return judge_recall(_by_unit(hits[rows], units[labelled][rows]), target, 1 + len(targets))

    def verdict_of(rows: Bools) -> Verdict:
        own = (recall_of(rows & (y == work.names.index(name)), target) for name, target in targets.items())
        verdicts = {each.verdict for each in (recall_of(rows, overall_target), *own)}
        return "below" if "below" in verdicts else "holds" if verdicts == {"holds"} else "too few"

    overall = recall_of(everything := np.ones(len(y), dtype=bool), overall_target)
    classes = {name: recall_of(y == c, targets.get(name)) for c, name in enumerate(work.names)}
    days = facts["date"][labelled]
    periods = {
        str(period): {**asdict(recall_of(within)), "verdict": verdict_of(so_far)}
        for period, within, so_far in _periods(days)
    }
    if periods and days.isna().any():
        notes.append(f"{counted(int(days.isna().sum()), 'row')} had no date, and are in no period.")

    # Earlier files would water down a change that has just begun.
    newest = found.batch == (last := int(found.batch.max(initial=0)))
    worth = len(np.unique(units[newest])) / max(int(newest.sum()), 1)
    before, now = (
        np.bincount(each.sum(axis=1), minlength=len(work.names) + 1) for each in (work.sets, sets[newest])
    )
    before = before // work.post.repeats
    source, need = work.source, work.specification.need
    if outline := outline_of(source):
        profile = outline.profile
    else:
        assert isinstance(source, Posteriors)
        profile = profile_of(pd.DataFrame(source.proba, columns=source.names))
    sizes = pd.DataFrame({"before": before / before.sum(), "now": now / max(now.sum(), 1)}).rename_axis(
        "size"
    )
    return Check(
        verdict=verdict_of(everything),
        overall=overall,
        table=pd.DataFrame.from_dict({name: asdict(each) for name, each in classes.items()}, orient="index"),
        periods=pd.DataFrame.from_dict(periods, orient="index").drop(columns="target", errors="ignore"),
        sizes=sizes[sizes.any(axis=1)],
        sizes_moved=shift(before, now, len(profile.counts) + 1, worth) > 0,
        moved=moved_columns(profile, found.X[newest], worth),
        newest=(batches[last].name, int(newest.sum())),
        rows=len(facts),
        labelled=len(y),
        grouped=bool(groups.notna().any()),
        wanted=(need.recall, *need.targets.values()) if isinstance(need, RecallNeed) else (),
        notes=tuple(notes),
        batches=tuple(batches),
    )


def _same(one: Batch, other: Batch) -> bool:
    return one.X.equals(other.X) and one.facts.equals(other.facts)


def _targets(work: Analysis) -> tuple[dict[str, float], float]:
    """The target of each protected class, and that of all cases: the wanted recall, or the least expected."""
    need, post = work.specification.need, work.post
    # A target that a limit on the size kept out of reach was never claimed.
    claimed = (
        need if isinstance(need, RecallNeed) and not (work.decision.rule.max_size and work.obstacle) else None
    )
    if claimed and claimed.overall:
        return claimed.targets, claimed.overall
    protected = claimed.targets if claimed else {}
    # A class with a floor above β is protected too, and keeps its place when a need gives way to the slider.
    # So is one whose miss costs more than another's.
    rule = work.decision.rule
    costly = (
        np.flatnonzero(np.less(rule.thresholds, max(rule.thresholds))).tolist()
        if isinstance(rule, Costs)
        else []
    )
    for c in (*work.decision.raised, *costly):
        if cases := int(np.sum(post.y == c)) // post.repeats:
            protected.setdefault(work.names[c], wilson(work.sets[post.y == c, c].mean(), cases)[0])
    return protected, expected_recall_and_size(post, work.sets, isinstance(need, ScoreNeed))[0].low


def _classes_of(labels: pd.Series, names: list[str]) -> Ints:
    """Each label's column, which may be that of a merged class."""
    members = {member: c for c, name in enumerate(names) for member in name.split(MERGED)}
    exact = members | {name: c for c, name in enumerate(names)}
    alike = {likeness(name).removeprefix("+"): c for name, c in exact.items()}
    codes, words = pd.factorize(labels)
    found = [exact.get(word, alike.get(likeness(word).removeprefix("+"), _UNKNOWN)) for word in words]
    return np.array(found, dtype=np.intp)[codes]


def require_known_labels(batch: Batch, names: list[str]) -> None:
    labels = batch.facts["label"].dropna()
    if 2 * len(unknown := labels[_classes_of(labels, names) == _UNKNOWN]) > len(labels):
        raise ValueError(
            f"Most labels in {batch.name}, such as {listing(unknown.unique(), 5)}, are not the model's "
            f"classes: {listing(names)}. Write them as in training."
        )


def _by_unit(hits: Bools, units: Ints) -> Floats:
    """Rows of one group are not independent, so a group is one case, found as often as its rows are."""
    codes = pd.factorize(units)[0]
    return np.bincount(codes, hits) / np.bincount(codes) if len(codes) else np.empty(0)


def _periods(days: pd.Series) -> list[tuple[str, Bools, Bools]]:
    """The shortest periods that are few enough to show: each one's name, its rows, and all so far."""
    dates = pd.to_datetime(days, format="%Y-%m-%d", errors="coerce")
    if dates.isna().all():
        return []
    most = min(_MOST_PERIODS, max(len(dates) // 15, 3))
    spans = (dates.dt.to_period(unit) for unit in "DWMQ")
    periods = next((each for each in spans if each.nunique() <= most), dates.dt.to_period("Y"))
    return [
        (str(period).partition("/")[0], (periods == period).to_numpy(), (periods <= period).to_numpy())
        for period in sorted(periods.dropna().unique())
    ]
