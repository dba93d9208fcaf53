"""Which column of a user's file holds which class's probability."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ndcore.arrays import Floats, Ints
from ndcore.data.labels import encode_labels
from ndcore.data.reading.columns import Column
from ndcore.data.reading.errors import Ambiguity, OptionError, listing
from ndcore.data.reading.spelling import mentions, name_words, tidy
from ndcore.data.reading.target import whole

_PROBABILITY = re.compile(r"(log)?(p|pr|prob|probs|proba|probability|probabilities)|posterior|softmax|phat")
_SCORE = re.compile(r"pred|predict|predicted|prediction|scores?|logits?|logodds|odds|pct|percent")


@dataclass(frozen=True)
class Match:
    """The class of each column. One column stands for two classes. ``affix`` is what their names share."""

    classes: dict[str, str]
    by: Literal["name", "position", "option"]
    affix: str = ""


def says_probability(text: str) -> bool:
    return any(_PROBABILITY.fullmatch(word.rstrip("0123456789")) for word in name_words(text))


def says_score(text: str) -> bool:
    """Whether a name speaks of a model's output, in any scale."""
    words = (word.rstrip("0123456789") for word in name_words(text))
    return says_probability(text) or any(map(_SCORE.fullmatch, words))


def find_match(columns: list[Column], labels: list[str], partly: bool = False) -> Match | None:
    """Match columns of numbers to the labels: by name if that serves every label, else by position.

    Names that serve only some labels are an error, unless ``partly``.
    """
    named = _by_name(columns, labels)
    if named and set(labels) <= set(named.classes.values()):
        return named
    # Words in the names are evidence; digits may only count the columns.
    by_words = named is not None and not all(label.isdecimal() for label in named.classes.values())
    if named and ((by_words and partly) or (len(labels) == 2 and len(named.classes) == 1)):
        return named
    if named and by_words:
        absent = [label for label in labels if label not in named.classes.values()]
        raise OptionError(
            f"No column holds the probability of {listing(absent)}, though {listing(named.classes)} "
            "match other classes. Add the column, or say which one it is.",
            "match",
        )
    return _by_position(columns, labels)


def _slug(text: str) -> str:
    """What is left of a name after R or a database has replaced its spaces and signs."""
    return re.sub(r"[\W_]", "", whole(text).casefold())


def _by_name(columns: list[Column], labels: list[str]) -> Match | None:
    columns = [column for column in columns if column.named]
    templates = Counter[tuple[str, str]]()
    for label in sorted(labels)[:6]:
        pattern = re.compile(rf"(?=({'[^a-z0-9]*'.join(map(re.escape, re.split(r'[ ._-]', label)))}))", re.I)
        exact = re.compile(f"(?=({re.escape(label)}))")
        found = ((c.name, m) for c in columns for p in (exact, pattern) for m in p.finditer(c.name))
        templates.update({(name[: m.start()], name[m.end(1) :]) for name, m in found})
    likely = sorted(templates, key=lambda t: (-templates[t], not says_score("".join(t)), len("".join(t)), t))
    matches = [_fill(template, columns, labels) for template in likely[:8]]
    known = set(labels)

    def merit(match: Match) -> tuple[int, bool, bool]:
        served = len(known & set(match.classes.values()))
        return served, says_probability(match.affix), says_score(match.affix)

    best = max(matches, key=merit, default=None)
    if best is None or merit(best)[0] < (1 if says_score(best.affix) or not best.affix else 2):
        return None
    return best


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


def _by_position(columns: list[Column], labels: list[str]) -> Match | None:
    """Columns in the order of the sorted labels, as scikit-learn writes them."""
    ordered = list(encode_labels(labels)[0])
    families: dict[str, list[Column]] = {}
    for column in columns:
        if column.named and (numbered := re.fullmatch(r"(.*?)\d+(\W?)", column.name)):
            families.setdefault(numbered[1] + numbered[2], []).append(column)
    for affix in sorted(families, key=lambda affix: (not says_probability(affix), not says_score(affix))):
        if len(families[affix]) == len(labels):
            family = sorted(families[affix], key=lambda column: int(re.findall(r"\d+", column.name)[-1]))
            return Match(dict(zip((c.name for c in family), ordered, strict=True)), "position", affix)
    measured = [column for column in columns if column.fractional] or columns
    scored = [c for c in measured if says_probability(c.name)] or [c for c in measured if says_score(c.name)]
    for found in (scored, measured):
        if len(found) == len(labels) and not (found is measured and scored):
            return Match(dict(zip((c.name for c in found), ordered, strict=True)), "position", "?")
        if len(found) == 1 and len(labels) == 2:
            return Match({found[0].name: _positive(ordered)}, "position", found[0].name)
    return None


def _positive(pair: list[str]) -> str:
    """The class that a single score is usually for."""
    first = pair[0].lower() in ("positive", "pos", "yes", "true", "+", "1") and not pair[1].isdecimal()
    return pair[0] if first else pair[1]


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


def check_against_labels(match: Match, classes: list[str], proba: Floats, y: Ints) -> None:
    """Ask about a match that rests on position or digits, where the labels speak for another."""
    if match.by == "option" or (match.by == "name" and not all(map(str.isdecimal, match.classes.values()))):
        return
    if len(match.classes) == 1:
        ((name, label),) = match.classes.items()
        own = y == classes.index(label)
        score = proba[:, classes.index(label)]
        error = score.std() * np.sqrt(1 / own.sum() + 1 / (~own).sum())
        if score[own].mean() - score[~own].mean() < (-2 * error if match.by == "name" else 0):
            choices = {((name, each),): f"it is the probability of {each!r}" for each in classes}
            raise Ambiguity(f"The column {name!r} could be for either class.", "match", choices)
        return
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
                other: f"the best fit: the likeliest class is right in {gain / len(y):.0%} of rows",
                tuple(match.classes.items()): f"in sorted order: right in {usual / len(y):.0%}",
            },
        )
