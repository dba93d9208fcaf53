"""A saved analysis as the settings that ask for it."""

from ndcore.analysis.work import Analysis
from ndcore.choosing.cost_needs import CostNeed, MissCostNeed, TwoCostNeed
from ndcore.choosing.needs import Need, RecallNeed, ScoreNeed, ShareNeed, SizeNeed
from ndcore.learners.registry import name_of
from pages.ui.state.settings import UPLOAD, Settings, spell


def _need_settings(need: Need | None, names: list[str]) -> dict[str, object]:
    match need:
        case RecallNeed(recall, confidence, _, classes):
            return {
                "need": "recall",
                "recall": round(100 * recall, 8),
                "confidence": round(100 * (confidence or 0)),
                "protect": tuple(map(names.index, need.targets)),
                "targets": tuple(round(100 * target, 8) for target in need.targets.values() if classes),
            }
        case MissCostNeed(extra=extra) if len(misses := need.misses(names)) > 2:
            usual = max(misses[::-1], key=misses.count)
            own = {column: miss for column, miss in enumerate(misses) if miss != usual} or {0: usual}
            return {
                "need": "cost",
                "wrong": usual,
                "pair": extra,
                "priced": tuple(own),
                "misses": tuple(own.values()),
            }
        case MissCostNeed(extra=extra):
            alarm, miss = need.misses(names)
            return _need_settings(TwoCostNeed(names[1], miss, alarm, extra), names)
        case SizeNeed(size):
            return {"need": "budget", "budget": "size", "classes": size}
        case ShareNeed(several):
            return {"need": "budget", "budget": "share", "share": round(100 * several, 8)}
        case CostNeed(wrong, pair):
            return {"need": "cost", "wrong": wrong, "alarm": wrong, "pair": pair}
        case TwoCostNeed(positive, miss, alarm, pair):
            return {
                "need": "cost",
                "detect": names.index(str(positive)),
                "wrong": miss,
                "alarm": alarm,
                "pair": pair,
            }
        case ScoreNeed(score):
            return {"need": "score", "score": score}
    return {}


def settings_of(saved: Analysis) -> Settings:
    """The nearest settings. What no control can show, such as a splitter, stays at its default."""
    spec, names = saved.specification, saved.names
    values: dict[str, object] = {
        name: getattr(spec, name) for name in ("folds", "repeats", "seed", "grouped", "guarantee", "rule")
    }
    values |= {"learner": name_of(spec.learner), "intervals": spec.ordinal, "sample": spec.sample or 0}
    values["max_size"] = spec.max_size or 0
    values["merge"] = tuple(tuple(map(saved.source.names.index, merged)) for merged in spec.merge)
    if spec.need:
        values |= {"follow": True, **_need_settings(spec.need, names)}
    else:
        values |= {"beta": saved.decision.beta, "floors": saved.decision.floors or ()}
    settings = Settings(UPLOAD)
    settings.read({name: spell(value) for name, value in values.items()})
    return settings
