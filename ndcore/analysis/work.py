"""The analysis: the data, how it is tested, the learner, the need, the decision and the model."""

import os
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Self

import pandas as pd
from numpy.typing import ArrayLike

from ndcore.analysis.answers import held_out_table, prediction_table
from ndcore.analysis.new_cases import as_cases
from ndcore.analysis.offer import AUTO, QUICK, SLOW, Offer, find_offer
from ndcore.analysis.own_model import is_foreign, with_learner, without_model
from ndcore.analysis.source import Source, group_name, rows_of
from ndcore.analysis.steps import Step
from ndcore.analysis.trained import Trained
from ndcore.analysis.views import Views
from ndcore.arrays import Bools, Ints
from ndcore.choosing.choice import Choice, choose
from ndcore.choosing.needs import RecallNeed
from ndcore.choosing.obstacles import find_obstacle, merge_advice
from ndcore.choosing.promise import decide, is_promise
from ndcore.data.labels import columns_of
from ndcore.data.order import is_sparse
from ndcore.data.reading.options import ReadOptions
from ndcore.data.reshaping import merged_classes
from ndcore.scoring.scores import score_sets
from ndcore.scoring.sweep import sweep
from ndcore.sets.base import Rule
from ndcore.sets.decision import Decision
from ndcore.sets.intervals import IntervalLadder, interval_ladder
from ndcore.sets.rules import RULES, find_rule
from ndcore.study.contest import Contest, hold_contest

if TYPE_CHECKING:
    from ndcore.analysis.checking.check import Check
    from ndcore.analysis.explaining.explanation import Explanation

_QUICK_CELLS = 20_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Analysis(Views, Trained):
    """A piece of work on one table, as ``analyse`` gives it. Each part is computed once, when it is needed.

    Parameters
    ----------
    source : Dataset or Posteriors
        The table or the probabilities, as they were given.
    specification : Specification
        The other arguments of ``analyse``.
    origin, source_key, progress : optional
        Where the source came from, a key that stands for it in a cache, and what to tell of each fold.
    part : str, optional
        Its name among several analyses that one page waits for.
    note, checked, stored : optional
        What a saved file brings: the user's note, the later rows that were checked, and the results.

    Attributes
    ----------
    post, decision, model
        The held-out probabilities, the rule and value in force, and the trained model that answers.
    choice : Choice or None
        With a need, what to expect from the decision, with 95% intervals.
    scores, promised, obstacle
        The held-out scores, whether the wanted recall is a promise, and why the need cannot be met, if so.

    Examples
    --------
    >>> import ndcore as nd
    >>> work = nd.analyse(nd.load_dataset("iris"), beta=2)
    >>> print(work.decision, work.revised(beta=0).scores["size"])
    β = 2 1.0
    """

    def revised(self, **changes: Any) -> Self:
        """The same work with some arguments of ``analyse`` changed. Nothing is trained twice."""
        if changes.get("learner") == AUTO:
            quick = self.revised(**changes | {"learner": QUICK})
            return quick.revised(learner=SLOW) if quick.offer else quick
        if changes.keys() & {"need", "beta", "floors"}:
            # A need and a β set by hand replace each other, and a guarantee goes with its wanted recall.
            replaced = (
                {"beta": None, "floors": ()} if changes.get("need") else {"need": None, "rule": "fbeta"}
            )
            kept = self.specification.guarantee and isinstance(changes.get("need"), RecallNeed)
            changes = {**replaced, "guarantee": kept, **changes}
        if self.table_left_out:
            fixed = changes.keys() & {"learner", "folds", "repeats", "seed", "sample", "grouped"}
            if changed := sorted(
                name for name in fixed if changes[name] != getattr(self.specification, name)
            ):
                raise ValueError(
                    f"Changing {changed[0]} takes the table, which was left out of the saved file."
                )
        if "learner" in changes:
            source, changes["learner"] = with_learner(self.source, changes["learner"])
            if source is not self.source:
                # What was said of one model's rows does not hold for another's.
                changes.setdefault("held_out", None)
                spec = replace(self.specification, **changes)
                return replace(self, source=source, specification=spec, stored=None, _results={})
        return replace(self, specification=replace(self.specification, **changes))

    def about(self, source: Source, key: Hashable, part: str = "", **changes: Any) -> Self:
        """The same need or β on another source, for which ``key`` stands.

        ``part`` names its place on a page.
        """
        ordinal = self.specification.ordinal and source.ordered
        return replace(self.revised(ordinal=ordinal, **changes), source=source, source_key=key, part=part)

    @property
    def offer(self) -> Offer | None:
        """What ``blend`` would gain over the default learner for this need or β, if that is beyond noise."""
        return find_offer(self)

    # Deciding

    @property
    def _max_size(self) -> int | None:
        """The limit on the size of an answer, if it is one."""
        most = self.specification.max_size
        return most if most and most < len(self.names) else None

    @property
    def rule(self) -> Rule:
        spec = self.specification
        if spec.ordinal and not self.data.ordered:
            raise ValueError(
                "Intervals need ordered classes. Give their order when the file is read, and merge only "
                "neighbours."
            )
        return find_rule(spec.rule, spec.ordinal and len(self.names) > 2, self._max_size)

    @property
    def _slow_sets(self) -> bool:
        """Whether finding the held-out answers takes long enough to wait for."""
        return self.post.proba.size * (len(self.names) if self.rule.in_order else 1) > _QUICK_CELLS

    @cached_property
    def ladder(self) -> IntervalLadder | None:
        """With intervals, the answers to the lines of ``post`` at every β."""
        if not self.decision.ordinal:
            return None
        key, doing = (self.post_key, self._max_size), "Finding the intervals" * self._slow_sets
        return self.run(Step("ladder", key, interval_ladder, (self.post.proba, self._max_size), doing=doing))

    @cached_property
    def decision(self) -> Decision:
        """The rule and value in force: those that meet the need, or the β that was given."""
        if stored := self._stored_for():
            return stored.decision
        spec, rule = self.specification, self.rule
        if spec.need:
            columns_of(spec.need.named, self.names)  # A slip in a name need not wait for the training.
            deciding = (spec.need, rule, spec.guarantee, spec.seed)
            key, doing = (self.post_key, *deciding), "Choosing β" * self._slow_sets
            return self.run(Step("decision", key, decide, (self.post, *deciding), doing=doing))
        columns_of(given := dict(spec.floors), self.names)
        floors = [given.get(name, 0.0) for name in self.names] if given else None
        return Decision(spec.beta, floors, rule=rule, classes=self.names)

    @cached_property
    def choice(self) -> Choice | None:
        spec = self.specification
        if stored := self._stored_for():
            return stored.choice
        if spec.need is None:
            return None
        asked = (spec.need, self.decision.ordinal, spec.seed, spec.rule, spec.guarantee, self._max_size)
        return self.run(
            Step("choice", (self.post_key, *asked), choose, (self.post, *asked), doing="Choosing β")
        )

    @property
    def promised(self) -> bool:
        spec = self.specification
        return is_promise(self.post, spec.need, spec.guarantee) and not (self._max_size and self.obstacle)

    @property
    def obstacle(self) -> str | None:
        need = self.specification.need
        if not need:
            return None
        arguments = (self.post, need, self.decision)
        doing = "Choosing β" * (self._slow_sets and bool(self._max_size))
        return self.run(
            Step("obstacle", (self.post_key, need, self.decision), find_obstacle, arguments, doing=doing)
        )

    def merging_rare_classes(self) -> Self | None:
        """The same work with the too rare protected classes merged, and still protected; None if none are."""
        need = self.specification.need
        if not isinstance(need, RecallNeed) or not (advice := merge_advice(self.post, need)):
            return None
        originals = pd.Series(self.source.names)
        position, names = merged_classes(self.source.names, self.specification.merge)
        home = {self.names[column]: self.names[columns[0]] for columns in advice for column in columns}
        members = originals.groupby([home.get(name, name) for name in names[position]], sort=False).agg(tuple)
        merge = [joined for joined in members if len(joined) > 1]
        before = names[position]
        position, names = merged_classes(self.source.names, merge)
        renamed = dict(zip(before, names[position], strict=True))
        # Of targets that meet in one class, the highest stays.
        targets = {renamed[name]: q for name, q in sorted(dict(need.classes).items(), key=lambda own: own[1])}
        protect = tuple(new for old, new in renamed.items() if old in need.protect)
        return self.revised(merge=merge, need=replace(need, protect=protect, classes=targets))

    # Results

    @cached_property
    def sets(self) -> Bools:
        """The answer to each line of ``post``."""
        decision = self.decision
        return (
            self.ladder.at(decision.rule.limit(decision.value))
            if self.ladder
            else decision.sets(self.post.proba)
        )

    @property
    def scores(self) -> dict[str, float]:
        return score_sets(self.sets, self.post.y)

    def sweep(self, betas: ArrayLike | None = None) -> pd.DataFrame:
        """The held-out scores at each β, with the decision's floors, intervals or limit on the size."""
        decision = self.decision
        return sweep(self.post.proba, self.post.y, betas, decision.ordinal, decision.floors, self._max_size)

    @property
    def lines(self) -> Ints:
        """For each line of ``post``, the number that the user knows its row by, as in a file."""
        if (table := rows_of(self.data)) and table.lines is not None:
            return table.lines[self.post.row]
        return getattr(self.post, "lines", self.post.row + 1)

    def answers(self) -> pd.DataFrame:
        """Every held-out row's answer, beside its true class and its other columns."""
        return held_out_table(self.data, self.post, self.sets, self.lines)

    def predict(self, new: Any, **reading: Any) -> pd.DataFrame:
        """Answer new cases.

        Parameters
        ----------
        new : DataFrame, array, path, bytes or NewRows
            The columns that the model learned from, by name, or one column of probabilities for each class.
            An array has them in their first order, and a list of texts serves for a single column.
        **reading
            How a file is written, as in ``read_new_rows``.

        Returns
        -------
        DataFrame
            Every row and column of ``new``, then its line, the answer, a note, and each class's probability
            and membership. The note gives any doubt about the row, or why it has no answer.
        """
        cases = as_cases(new, self.source, ReadOptions(**reading))
        proba = self.probabilities(cases.answerable)
        return prediction_table(cases, proba, self.decision.sets(proba), self.names)

    # Who is served worse, and why

    def by(self, column: Hashable, by_class: bool = False) -> pd.DataFrame:
        """Find the held-out recall and answer size for each value of a column, learned from or not.

        Parameters
        ----------
        column : str
            Its name. Many numbers are cut into quarters, and dates into periods.
        by_class : bool
            Whether to give a line for each true class within each value.

        Returns
        -------
        DataFrame
            By value: ``rows``, ``recall`` with its 95% interval from ``low`` to ``high``, and ``size`` with
            its own.
        """
        from ndcore.analysis.subgroups.recall import recall_by

        return recall_by(self, column, by_class)

    def weak_spots(self) -> pd.DataFrame:
        """Look for rows, marked by one column or two, whose recall is lower than the others' beyond chance.

        Returns
        -------
        DataFrame
            Worst first, and empty if none stands out: ``where`` in words, the figures of ``by``, the recall
            ``elsewhere``, and the rows' ``lines``. Having been searched for, a spot looks a little worse than
            it is.
        """
        from ndcore.analysis.subgroups.recall import table_of
        from ndcore.analysis.subgroups.weak_spots import find_weak_spots

        key = (self.post_key, self.decision)
        arguments = (table_of(self), self.post, self.sets, self.lines, group_name(self.source))
        return self.run(
            Step("weak spots", key, find_weak_spots, arguments, doing="Looking for weak spots")
        ).copy()

    def elsewhere(self, column: Hashable) -> pd.DataFrame:
        """Do all the work again without each site in turn, or without the latest period, and test there.

        Parameters
        ----------
        column : str
            The sites, or else dates or numbers whose last part is the latest period.

        Returns
        -------
        DataFrame
            The figures of ``by``, and the ``usual`` held-out recall of the same rows.
        """
        from ndcore.analysis.subgroups.elsewhere import recall_elsewhere

        return recall_elsewhere(self, column)

    def explain(self, new: Any = None, row: int | None = None, **reading: Any) -> "Explanation":
        """Say why a case gets its answer. This describes the model, not causes.

        Parameters
        ----------
        new : DataFrame, path, bytes or NewRows, optional
            One new case as for ``predict``, or several and the ``row`` of one. Without it, a held-out row.
        row : int, optional
            The row's ``line`` in ``predict``, or its ``row`` in ``answers``.
        **reading
            How a file is written, as in ``read_new_rows``.

        Returns
        -------
        Explanation
            Its ``answer``, the measurements' ``pulls``, the ``similar`` past cases and the
            ``next_measurement``.
        """
        from ndcore.analysis.explaining.explanation import explain_held_out, explain_new, line_of

        if (table := rows_of(self.source)) and is_sparse(table.X):
            raise ValueError("An explanation names a case's columns, and a sparse matrix has no names.")
        if new is None and row is None:
            raise ValueError("Give a new case, or the number of a held-out row, as in explain(row=3).")
        if new is None and row is not None:
            return explain_held_out(self, line_of(self, row))
        cases = as_cases(new, self.source, ReadOptions(**reading))
        return explain_new(self, cases if row is None else cases.at_line(row))

    def compare_rules(self, rules: Iterable[str] | None = None) -> Contest:
        """Set each rule to the need, and find the best.

        Parameters
        ----------
        rules : list of str, optional
            The rules beside Fβ; by default all.

        Returns
        -------
        Contest
            Its ``table`` has each rule's scores, and its ``lead`` says which is best and whether that is
            ``clear``.
        """
        spec = self.specification
        if spec.need is None:
            raise ValueError("Rules are compared for a need. Give one, such as RecallNeed(0.95).")
        names = dict.fromkeys(["fbeta", *(RULES if rules is None else rules)])
        rivals = tuple(
            find_rule(name, self.rule.in_order and name == "fbeta", self._max_size) for name in names
        )
        asked = (spec.need, rivals, spec.seed)
        return self.run(
            Step(
                "contest", (self.post_key, *asked), hold_contest, (self.post, *asked), 0, "Scoring the rules"
            )
        )

    # Later

    def check(self, *new: Any, **reading: Any) -> "Check":
        """Check the decision on later rows, together with any that were saved with it.

        Parameters
        ----------
        *new : DataFrame, path, bytes, Dataset or Posteriors
            One or more tables as for ``predict``, with the true classes if they are known.
        **reading
            How a file is written, and ``target`` if the column of true classes has another name than before.

        Returns
        -------
        Check
            Its ``verdict`` is "holds", "below" or "too few", and its ``table`` has each class's recall.
        """
        from ndcore.analysis.checking.batch import read_batch
        from ndcore.analysis.checking.check import check_batches

        batches = [read_batch(each, self.source, ReadOptions(**reading)) for each in new]
        return check_batches(self, [*self.checked, *batches])

    def save(
        self,
        file: str | os.PathLike[str] | IO[bytes],
        with_data: bool = True,
        note: str | None = None,
        check: "Check | None" = None,
    ) -> None:
        """Save the analysis and its trained model as one file, which ``load`` opens.

        A model of your own stays out. The file then answers from that model's probabilities.

        Parameters
        ----------
        file : path or binary file
            Where to write. A file that is there stays whole until the new one is.
        with_data : bool
            False leaves out the table, its IDs and groups' names, and any checked rows.
        note : str, optional
            Words to keep with it, such as why this decision was taken.
        check : Check, optional
            A result of ``check``, whose rows later checks then add to.
        """
        from ndcore.analysis.saving.file import to_bytes, write_file
        from ndcore.analysis.saving.leaving_out import without_data

        note, checked = self.note if note is None else str(note), check.batches if check else self.checked
        work = without_model(self, checked) if is_foreign(self) else replace(self, checked=checked)
        content = to_bytes(work, note, work.checked) if with_data else to_bytes(without_data(work), note, ())
        if isinstance(file, str | os.PathLike):
            write_file(Path(file).expanduser(), content)
        else:
            file.write(content)
