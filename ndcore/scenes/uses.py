"""The four uses of U, with their measured effect in words and as a small table."""

import numpy as np
import pandas as pd

from ndcore.regions.results import PruneEffect, QueryEffect, RejectEffect, RepairEffect
from ndcore.scenes.maps import say_share
from ndcore.scoring.percent import percent

_ERROR = "Held-out error (95% interval)"


def describe_use(
    effect: RejectEffect | RepairEffect | PruneEffect | QueryEffect,
) -> tuple[str, pd.DataFrame | None]:
    if isinstance(effect, QueryEffect):
        gain, error = 100 * effect.gain.mean(), 100 * effect.gain.std(ddof=1) / np.sqrt(len(effect.gain))
        if abs(gain) < 0.05:
            return "Asking for labels only in U gives the same error as asking at random.", None
        verdict = "beyond" if abs(gain) > 2.8 * error else "within"
        return (
            f"Asking for labels only in U {'lowers' if gain >= 0 else 'raises'} the error by "
            f"{abs(gain):.1f} points on average, against asking at random. That is {verdict} the noise "
            "between seeds."
        ), None
    change = f"from {percent(effect.error_before.value)} to {percent(effect.error_after.value)}"
    errors = [say_share(effect.error_before), say_share(effect.error_after)]
    if isinstance(effect, RejectEffect):
        ways = [
            "The learner answers everything",
            "Reject U",
            "The learner rejects as many, by its confidence",
        ]
        table = {"Way": ways, _ERROR: [*errors, say_share(effect.error_by_confidence)]}
        if not effect.error_after.total:
            return "No held-out point is called certain, so rejecting U would leave nothing answered.", None
        sentence = (
            f"Rejecting U leaves {percent(effect.rejected.value)} of points unanswered, and takes the error "
            f"{change}."
        )
    elif isinstance(effect, RepairEffect):
        table = {"Way": ["The learner", "The learner, overruled"], _ERROR: errors}
        sentence = (
            f"Overruling the learner in C⁻ and C⁺ fixes {effect.fixed:,} held-out answers and breaks "
            f"{effect.broken:,}, which takes the error {change}."
        )
    else:
        seconds = [f"{1000 * effect.seconds_before:,.0f} ms", f"{1000 * effect.seconds_after:,.0f} ms"]
        seconds[1] += f", plus {1000 * effect.seconds_regions:,.0f} ms to find U"
        rows = [f"{effect.rows_before:,}", f"{effect.rows_after:,}"]
        table = {
            "Way": ["Train on every row", "Train on U and near it, then repair"],
            "Rows": rows,
            "Time": seconds,
            _ERROR: errors,
        }
        sentence = f"U holds {effect.in_u:,} of the {rows[0]} training rows."
        if added := effect.rows_after - effect.in_u:
            sentence += f" A learner needs some of each class, so the {added:,} nearest to U join in."
        sentence += f" Training on those {rows[1]} takes the error {change}."
    return sentence, pd.DataFrame(table)
