"""What a table's content says about whether some columns are a model's outputs for one column of labels."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ndcore.arrays import Labels
from ndcore.data.reading.agreement import agrees, are_related, is_renaming, separates
from ndcore.data.reading.columns import Column
from ndcore.data.reading.errors import listing
from ndcore.data.reading.match import (
    GUESSED,
    Match,
    by_position,
    positive_class,
    says_probability,
    says_score,
    spells_probability,
)
from ndcore.data.reading.sample import Sample
from ndcore.data.reading.scale import adding_up, says_logit
from ndcore.data.reading.spelling import name_words, names_classes, says_guess

_MOST_GUESSES = 3
FEW_ROWS = 30


def says_truth(name: str) -> bool:
    """Whether a name says that this is the true class. Gold and test do only alone, unlike gold_member."""
    words = set(name_words(name))
    plain = {"gold", "reference", "real", "test", "obs", "gt", "y", "target"}
    told = not words.isdisjoint({"true", "truth", "actual", "observed", "ytrue"})
    told |= bool(words & plain) and words <= plain | {"label", "labels", "class", "standard"}
    return told and not says_score(name) and not says_guess(name)


def _is_a_models(match: Match) -> bool:
    """Whether a column's name is one that tools give a score, unlike engagement_score."""
    words = [word for word in name_words(match.affix) if not word.isdecimal() and word not in ("y", "model")]
    return (
        says_probability(match.affix) or match.in_words or all(says_score(w) or says_guess(w) for w in words)
    )


@dataclass(frozen=True, eq=False)
class Finding:
    """Columns that may be a model's outputs. ``doubt`` says why that is not sure, and is "" if it is.

    ``rivals`` are other columns that would do as well. ``echo`` says that the labels always equal the
    likeliest class, and ``informative`` that they go with it more than by chance.
    """

    match: Match
    doubt: str
    rivals: tuple[Match, ...] = ()
    echo: bool = False
    informative: bool = False


@dataclass(frozen=True, eq=False)
class Evidence:
    """The signs in a ``sample`` of a table, if its ``target`` with these ``classes`` is the truth."""

    sample: Sample
    target: Column
    classes: list[str]

    def find(self) -> Finding | None:
        """The strongest sign of a model's outputs, if there is any."""
        findings = [way() for way in (self._named, self._adding_up, self._own_score, self._lone_score)]
        found = min(filter(None, findings), key=lambda finding: bool(finding.doubt), default=None)
        if found is None:
            return None
        likeliest = self._likeliest(found.match)
        echo = found.match.guess is None and is_renaming(likeliest, self._truth)
        return replace(found, echo=echo, informative=are_related(likeliest, self._truth))

    def _named(self) -> Finding | None:
        """A column named for each class."""
        matches = [
            m for m in self.sample.named_for(self.classes) if set(self.classes) <= set(m.classes.values())
        ]
        if not matches:
            return None
        summing = [match for match in matches if adding_up(self.sample.values(match.classes))]
        match, *rivals = summing or matches
        names, told = listing(match.classes, 4), says_score(match.affix) or not match.affix
        if np.isin(self.sample.values(match.classes), (0, 1)).all() and not says_probability(match.affix):
            return None  # The labels themselves, coded as zeros and ones.
        if summing:
            doubt = "" if told or match.in_words else _sum_to_one(names)
        elif says_logit(match.affix) or spells_probability(match.affix):
            doubt = ""
        elif (told or self._alone(match)) and agrees(self._likeliest(match), self._truth):
            doubt = f"The columns {names} are named for the classes, but do not sum to 1."
        else:
            return None
        return Finding(self._as_guessed(match), doubt, tuple(rivals))

    def _adding_up(self) -> Finding | None:
        """As many columns as there are classes, which sum to 1 or are called logits."""
        sample, k = self.sample, len(self.classes)
        blocks = [sample.called["probability"], sample.called["score"]]
        blocks = [block for block in blocks if len(block) == k and adding_up(sample.values(block))]
        blocks = [*blocks, *sample.summing(k)] or [sample.called["logit"]]
        matches: list[Match] = []
        for block in sorted(blocks, key=lambda block: not all(map(says_probability, block)))[:20]:
            taken = {name for match in matches for name in match.classes}
            if (
                len(block) == k
                and taken.isdisjoint(block)
                and not np.isin(sample.values(block), (0, 1)).all()
            ):
                matches.append(by_position(block, self.classes))
        if not matches:
            return None
        match = self._as_guessed(matches[0])
        settled = match.by != "position" or all(says_score(n) or n.isdecimal() for n in match.classes)
        rivals = tuple(rival for rival in matches[1:] if says_score(rival.affix) >= says_score(match.affix))
        return Finding(match, "" if settled else _sum_to_one(listing(match.classes, 4)), rivals)

    def _own_score(self) -> Finding | None:
        """A score that never falls below 1/k, beside a guess, is that of the guessed class."""
        for name in self.sample.scores:
            values = self.sample.values([name])[pd.notna(self._truth)]
            values = values / 100 if (values > 1).any() else values
            if says_logit(name) or (values < 1 / len(self.classes) - 0.005).any():
                continue
            for guess in [*self._guesses, *self._coded_guesses]:
                match = Match({name: GUESSED}, "guess", name, guess.name)
                told = says_guess(guess.name) or says_guess(self.target.name) or names_classes(guess.name)
                related = are_related(self.sample.labels[guess], self._truth)
                if says_score(name) and told and (related or guess in self._guesses):
                    return Finding(match, "")
                twins = len(set(name_words(name)) & set(name_words(guess.name))) > 0
                if related and (says_score(name) or told or twins or self._alone(match)):
                    return Finding(
                        match, f"{guess.name!r} looks like a model's guess, and {name!r} like its score."
                    )
        return None

    def _lone_score(self) -> Finding | None:
        """Of two classes, the probability of one. Beside measurements, it may be one more of them."""
        matches = [self._lone_match(name) for name in self.sample.scores if len(self.classes) == 2]
        told = [match for match in matches if says_score(match.affix) or match.by != "position"]
        if not told:
            return None
        match, name, known = told[0], told[0].affix, pd.notna(self._truth)
        informative = separates(self.sample.values([name])[known, 0], self._truth[known] == self.classes[0])
        alone = self._alone(match) and self.sample.wordy <= 2
        by_model = says_truth(self.target.name) and self.target.name.lower() not in ("y", "target")
        by_model |= any(says_guess(guess.name) for guess in self._guesses)
        if (
            _is_a_models(match)
            and says_score(name)
            and (by_model or alone)
            and (informative or known.sum() < FEW_ROWS)
        ):
            rivals = [rival for rival in told[1:] if says_probability(rival.affix) >= says_probability(name)]
            return Finding(match, "", tuple(rivals))
        likely = by_model or (informative and (alone or _is_a_models(match) or match.by == "guess"))
        if not (likely or spells_probability(name) or (alone and says_probability(name))):
            return None
        rivals = [] if match.by == "guess" else [rival for rival in matches if rival is not match]
        return Finding(match, f"The column {name!r} looks like a model's probability.", tuple(rivals))

    def _lone_match(self, name: str) -> Match:
        """A score is for the class that its name or a guess shows, or else for the positive one."""
        named = (m for m in self.sample.named_for(self.classes) if m.in_words and list(m.classes) == [name])
        usual = Match({name: positive_class(self.classes)}, "position")
        return self._as_guessed(replace(next(named, usual), affix=name))

    @property
    def _truth(self) -> Labels:
        return self.sample.labels[self.target]

    @cached_property
    def _guesses(self) -> list[Column]:
        """Other columns that hold the target's classes: those named as a guess, then the closest to it."""
        known, labels = {*self.classes, None}, self.sample.labels
        found = [c for c in labels if c is not self.target and known.issuperset(labels[c][:200])]
        found.sort(key=lambda c: -np.count_nonzero(labels[c][:200] == self._truth[:200]))
        return sorted(found, key=lambda c: (not says_guess(c.name), not names_classes(c.name)))[
            :_MOST_GUESSES
        ]

    @cached_property
    def _coded_guesses(self) -> list[Column]:
        """Columns named as a guess or a label that may spell the classes otherwise, as 0 and 1."""
        labels = self.sample.labels
        named = [
            c for c in labels if says_guess(c.name) or names_classes(c.name) or says_guess(self.target.name)
        ]
        others = [c for c in named if c is not self.target and c not in self._guesses]
        return [c for c in others if len(set(labels[c]) - {None}) == len(self.classes)][:_MOST_GUESSES]

    def _alone(self, match: Match) -> bool:
        """Whether no measurement stands beside the matched columns."""
        return len(self.sample.numbers) <= len({*match.classes, *filter(says_score, self.sample.scores)})

    def _likeliest(self, match: Match) -> Labels:
        if match.guess:
            return next(labels for column, labels in self.sample.labels.items() if column.name == match.guess)
        values, classes = np.nan_to_num(self.sample.values(match.classes)), list(match.classes.values())
        if len(classes) == 1:
            middle = 0 if says_logit(match.affix) or values.min() < 0 else 50 if values.max() > 1 else 0.5
            values = np.column_stack([values, np.full(len(values), middle)])
            classes += [label for label in self.classes if label != classes[0]]
        # A tie, as after rounding, may have gone either way.
        top = values == values.max(axis=1, keepdims=True)
        return np.array([*classes, None], dtype=object)[
            np.where(top.sum(axis=1) == 1, top.argmax(axis=1), -1)
        ]

    def _as_guessed(self, match: Match) -> Match:
        """The match that a column of guesses shows, where names do not spell it."""
        if match.in_words or len(self._truth) < 10:
            return match
        likeliest = self._likeliest(match)
        for guess in (self.sample.labels[column] for column in self._guesses):
            if is_renaming(likeliest, guess):
                renamed = {ours: theirs for ours, theirs in zip(likeliest, guess, strict=True) if theirs}
                if all(label in renamed for label in match.classes.values()):
                    return Match(
                        {name: renamed[label] for name, label in match.classes.items()}, "guess", match.affix
                    )
        return match


def _sum_to_one(names: str) -> str:
    return f"The columns {names} are as many as the classes and add up, as a model's probabilities do."
