"""A saved analysis as the settings that ask for it."""

from ndcore.analysis.work import Analysis
from ndcore.choosing.needs import CostNeed, Need, RecallNeed, ScoreNeed, ShareNeed, SizeNeed, TwoCostNeed
from ndcore.learners.registry import name_of
from pages.ui.state.settings import UPLOAD, Settings, spell


def _need_settings(need: Need | None, names: list[str]) -> dict[str, object]:
    match need:
        case RecallNeed(recall, confidence, protect):
            protected = tuple(names.index(str(name)) for name in protect)
            sure = round(100 * (confidence or 0))
            return {
                "need": "recall",
                "recall": round(100 * recall, 8),
                "confidence": sure,
                "protect": protected,
            }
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
    """The nearest settings. What no control can show, such as another rule, stays at its default."""
    spec, names = saved.specification, saved.names
    values: dict[str, object] = {
        name: getattr(spec, name) for name in ("folds", "repeats", "seed", "grouped", "guarantee")
    }
    values |= {"learner": name_of(spec.learner), "intervals": spec.ordinal, "sample": spec.sample or 0}
    values["merge"] = tuple(tuple(map(saved.source.names.index, merged)) for merged in spec.merge)
    if spec.need:
        values |= {"follow": True, **_need_settings(spec.need, names)}
    else:
        values |= {"beta": saved.decision.beta, "floors": saved.decision.floors or ()}
    settings = Settings(UPLOAD)
    settings.read({name: spell(value) for name, value in values.items()})
    return settings
