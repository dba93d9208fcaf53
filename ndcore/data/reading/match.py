"""Which column of a model's outputs is for which class."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ndcore.arrays import Floats, Ints
from ndcore.data.labels import encode_labels
from ndcore.data.reading.agreement import are_related, separates
from ndcore.data.reading.columns import Column
from ndcore.data.reading.errors import Ambiguity, OptionError, listing
from ndcore.data.reading.spelling import likeness, mentions, name_words, tidy
from ndcore.data.reading.target import whole
from ndcore.data.reading.words import Words

GUESSED = "the guessed class"
_PROBABILITY = re.compile(r"(log)?(p|pr|prob|probs|proba|probability|probabilities)|posterior|softmax|phat")
_SCORE = re.compile(r"pred|predict|predicted|prediction|scores?|logits?|logodds|odds|confidence")


@dataclass(frozen=True)
class Match:
    """The class of each column, and what tells it. One column stands for two classes.

    ``affix`` is what their names share. With a ``guess``, the one column is for the guessed class.
    """

    classes: dict[str, str]
    by: Literal["name", "position", "guess", "option"]
    affix: str = ""
    guess: str | None = None

    @property
    def in_words(self) -> bool:
        """Whether the names spell the classes. Digits in them may only count the columns."""
        return self.by == "name" and any(map(_is_word, self.classes.values()))


def _is_word(label: str) -> bool:
    return any(map(str.isalpha, label))


def says_probability(text: str) -> bool:
    return any(_PROBABILITY.fullmatch(word.rstrip("0123456789")) for word in name_words(text))


def spells_probability(text: str) -> bool:
    """A lone P can be phosphorus."""
    return any(says_probability(word) and len(word) > 3 for word in name_words(text))


def says_score(text: str) -> bool:
    """Whether a name speaks of a model's output, in any scale."""
    words = (word.rstrip("0123456789") for word in name_words(text))
    return says_probability(text) or any(map(_SCORE.fullmatch, words))


def _slug(text: str) -> str:
    """What is left of a name after R or a database has replaced its spaces and signs."""
    return re.sub(r"[\W_]", "", whole(text).casefold())


def by_names(columns: list[Column], labels: list[str]) -> list[Match]:
    """The columns that are named for the most classes after one pattern; several if they are as good."""
    columns = [column for column in columns if column.named]
    templates = Counter[tuple[str, str]]()
    for label in sorted(labels)[:6]:
        pattern = re.compile(rf"(?=({'[^a-z0-9]*'.join(map(re.escape, re.split(r'[ ._-]', label)))}))", re.I)
        exact = re.compile(f"(?=({re.escape(label)}))")
        found = ((c.name, m) for c in columns for p in (exact, pattern) for m in p.finditer(c.name))
        templates.update({(name[: m.start()], name[m.end(1) :]) for name, m in found})
    likely = sorted(templates, key=lambda t: (-templates[t], not says_score("".join(t)), len("".join(t)), t))
    matches = {tuple((m := _fill(template, columns, labels)).classes): m for template in likely[7::-1]}

    def merit(match: Match) -> tuple[int, bool, bool]:
        served = len(set(labels) & set(match.classes.values()))
        return served, says_probability(match.affix), says_score(match.affix)

    best = max(map(merit, matches.values()), default=None)
    tied = [match for match in reversed(matches.values()) if merit(match) == best]
    return [
        match for match in tied if merit(match)[0] >= (1 if says_score(match.affix) or not match.affix else 2)
    ]


def _fill(template: tuple[str, str], columns: list[Column], labels: list[str]) -> Match:
    """The columns whose names fit a prefix and a suffix, among them those of classes that have no row."""
    prefix, suffix = template
    slugs = Counter(map(_slug, labels))
    spelled = {_slug(label): label for label in labels if slugs[_slug(label)] == 1}
    classes: dict[str, str] = {}
    known, others = set(labels), []
    for column in columns:
        name = column.name
        if name.startswith(prefix) and name.endswith(suffix) and len(name) > len(prefix + suffix):
            rest = whole(name[len(prefix) : len(name) - len(suffix)].strip())
            label = rest if rest in known else spelled.get(_slug(rest))
            if label is None:
                others.append((column, rest))
            elif rest == label or label not in classes.values():
                classes = {k: v for k, v in classes.items() if v != label} | {name: label}
    matched = [column for column in columns if column.name in classes]
    classes |= _classes_without_rows(matched, others, says_score(prefix + " " + suffix))
    ordered = {column.name: classes[column.name] for column in columns if column.name in classes}
    return Match(ordered, "name", f"{prefix} {suffix}".strip())


def _classes_without_rows(
    matched: list[Column], others: list[tuple[Column, str]], scored: bool
) -> dict[str, str]:
    """Other columns belong if they complete the sums, or if nothing adds up and their names say so."""
    summaries = {"class", "label", "max", "sum", "total", "true", "pred", "predicted", "top", "value"}
    others = [(column, rest) for column, rest in others if not mentions(rest, summaries)]
    if not matched or not others:
        return {}
    total = sum(column.numbers for column in matched)
    for full in (1, 100):
        if np.mean(total <= 1.15 * full) > 0.9 and np.mean(total >= 0) > 0.9:
            room = 1.05 * full - total
            fitting = {c: rest for c, rest in others if np.mean((c.numbers >= 0) & (c.numbers <= room)) > 0.9}
            completed = total + sum(column.numbers for column in fitting)
            if np.mean(np.abs(completed - full) < 0.15 * full) > 0.9:
                closer = np.nanmean(np.abs(completed - full)) < np.nanmean(np.abs(total - full))
                return {column.name: rest for column, rest in fitting.items() if scored or closer}
    return {column.name: rest for column, rest in others if scored}


def by_position(names: list[str], labels: list[str]) -> Match:
    """One column for each class: by a word in its name, or else as scikit-learn writes them, sorted."""
    words = {name: set(name_words(name)) for name in names}
    wanted = {label: set(name_words(label)) for label in labels if _is_word(label)}
    holders = {label: [name for name in names if own <= words[name]] for label, own in wanted.items()}
    named = {found[0]: label for label, found in holders.items() if len(found) == 1}
    numbered = [re.fullmatch(r"(.*?)(\d+)\W?", name) for name in names]
    if all(numbered) and len({found[1] for found in numbered if found}) == 1:
        names = [found[0] for found in sorted(filter(None, numbered), key=lambda found: int(found[2]))]
    rest = iter([label for label in encode_labels(labels)[0] if label not in named.values()])
    shared = [word for word in name_words(names[0]) if all(word in own for own in words.values())]
    affix = " ".join(shared) or re.sub(r"\d", "", names[0]) * all(numbered)
    by: Literal["name", "position"] = "name" if len(named) == len(labels) else "position"
    return Match({name: named.get(name) or next(rest) for name in names}, by, affix)


def positive_class(labels: list[str]) -> str:
    """Of two classes, the one that a single score is usually for."""
    pair = list(encode_labels(labels)[0])
    first = pair[0].lower() in ("positive", "pos", "yes", "true", "+", "1") and not pair[1].isdecimal()
    return str(pair[0] if first else pair[1])


def given_match(pairs: dict[str, str], found: Match | None, labels: list[str]) -> Match:
    """The user's pairs of column and class. If they leave a class out, the match found supplies it."""
    spelled = {_slug(label): label for label in labels}
    pairs = {name: whole(tidy(label)) for name, label in pairs.items()}
    pairs = {
        name: label if label in labels else spelled.get(_slug(label), label) for name, label in pairs.items()
    }
    if found and len(found.classes) > 1 and not set(labels) <= set(pairs.values()):
        pairs = {name: label for name, label in found.classes.items() if label not in pairs.values()} | pairs
    if twice := [label for label, count in Counter(pairs.values()).items() if count > 1]:
        raise OptionError(f"More than one column is matched to {listing(twice)}.", "match")
    absent = [label for label in labels if label not in pairs.values()]
    if absent and not (len(labels) == 2 and len(pairs) == len(absent) == 1):
        raise OptionError(f"No column is matched to {listing(absent)}.", "match")
    return Match(pairs, "option", " ".join(pairs))


def match_guesses(guesses: Words, truth: Words, classes: list[str], name: str) -> dict[str, str]:
    """The class that each guess stands for: the one of its spelling, or else the one that it goes with."""
    spelled = {likeness(label): label for label in classes} | {label: label for label in classes}
    found = {word: spelled.get(word) or spelled.get(likeness(word)) for word in guesses.levels}
    if any(found.values()):
        return {word: label for word, label in found.items() if label} | {label: label for label in classes}
    said, true = (np.array([*words.levels, None], dtype=object)[words.codes] for words in (guesses, truth))
    if len(found) != 2 or not are_related(said, true):
        raise ValueError(f"The guesses in {name!r}, {listing(found)}, are not the classes.")
    shares = [np.mean(true[said == word] == classes[0]) for word in found]
    return dict(zip(found, classes if shares[0] > shares[1] else classes[::-1], strict=True))


def _say_pairs(pairs: Iterable[tuple[str, str]]) -> str:
    return ", ".join(f"{column} for {label}" for column, label in list(pairs)[:4])


def check_against_labels(match: Match, classes: list[str], proba: Floats, y: Ints) -> None:
    """Ask about a match that rests on position or digits, where the labels speak for another."""
    if match.by in ("option", "guess") or match.in_words:
        return
    if len(match.classes) == 1:
        ((name, label),) = match.classes.items()
        own = y == classes.index(label)
        score = proba[:, classes.index(label)]
        error = score.std() * np.sqrt(1 / own.sum() + 1 / (~own).sum())
        choices = {((name, each),): f"it is the probability of {each!r}" for each in classes}
        if score.min() >= 0.5 and len(y) >= 10:
            cause = (
                f"The column {name!r} never falls below a half, like the score of a model's guess. "
                "If it is that, the file needs the column of guesses too."
            )
            raise Ambiguity(cause, "match", choices)
        if score[own].mean() - score[~own].mean() < (-2 * error if match.by == "name" else 0):
            raise Ambiguity(f"The column {name!r} could be for either class.", "match", choices)
        return
    ranked = (np.diff(proba[:, [classes.index(label) for label in match.classes.values()]]) <= 0).all()
    # A model for a rare class may never find it the likelier one.
    if ranked and len(y) >= 10 and not (len(classes) == 2 and separates(proba[:, 0], y == 0)):
        raise Ambiguity(
            f"The columns {listing(match.classes, 3)} run from the likeliest class down in every row. If "
            "they are ranks, export one column of probabilities for each class instead.",
            "match",
            {tuple(match.classes.items()): _say_pairs(match.classes.items())},
        )
    from scipy.optimize import linear_sum_assignment

    k = len(classes)
    hits = np.bincount(proba.argmax(axis=1) * k + y, minlength=k * k).reshape(k, k)
    rates = hits / np.maximum(hits.sum(axis=0), 1)
    _, better = linear_sum_assignment(rates, maximize=True)
    gain, usual = hits[np.arange(k), better].sum(), np.trace(hits)
    if gain - usual > 2 * np.sqrt(gain + usual):
        other = tuple((name, classes[better[classes.index(label)]]) for name, label in match.classes.items())
        raise Ambiguity(
            f"The names of the columns {listing(match.classes)} do not settle which class each is for.",
            "match",
            {
                pairs: f"right in {hits / len(y):.0%} of rows: {_say_pairs(pairs)}"
                for pairs, hits in ((other, gain), (tuple(match.classes.items()), usual))
            },
        )
