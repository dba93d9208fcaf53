"""The check's false alarms and speed of alarm beside MAPIE's ``RiskMonitoring``, and saved files' costs."""

import io

import numpy as np
import pandas as pd
from mapie.exchangeability_testing import RiskMonitoring

import ndcore as nd
from benchmarks.timing import best_times, print_table, show_time
from ndcore.arrays import Bools
from ndcore.choosing.monitoring import FALSE_ALARMS, log_evidence

ROWS = 3000
ALLOWED = 0.05


def ours(missed: Bools) -> Bools:
    return log_evidence(missed.cumsum(), np.arange(1, ROWS + 1), ALLOWED) >= -np.log(FALSE_ALARMS)


def theirs(missed: Bools) -> Bools:
    # It spends half of its level on estimating a threshold, even where that is given.
    monitor = RiskMonitoring("accuracy", test_level=2 * FALSE_ALARMS, threshold=ALLOWED, warn=False)
    monitor.update(np.ones(ROWS, dtype=int), (~missed).astype(int))
    return np.asarray(monitor.online_risk_lower_bound_sequence_history > ALLOWED)


def rows_until(alarms: Bools) -> float:
    return float(alarms.argmax() + 1) if alarms.any() else np.inf


def alarms() -> None:
    rng = np.random.default_rng(0)
    false = np.mean([ours(rng.random(ROWS) < ALLOWED).any() for _ in range(4000)])
    print(f"False alarms at a recall of exactly 95%, in 4,000 streams: {false:.1%}\n")
    lines = []
    for recall in (0.92, 0.9, 0.8):
        streams = rng.random((200, ROWS)) > recall
        own, rival = (np.median([rows_until(test(each)) for each in streams]) for test in (ours, theirs))
        lines.append((f"{recall:.0%}", f"{own:,.0f}", f"{rival:,.0f}", f"{own / rival:.2f}"))
    print_table(["True recall", "Rows until the alarm", "MAPIE", "Ratio"], lines)


def costs(rows: int, learner: str) -> list[str]:
    rng = np.random.default_rng(1)
    y = rng.integers(4, size=2 * rows)
    X = rng.normal(size=(4, 10))[y] + 1.5 * rng.normal(size=(2 * rows, 10))
    table = pd.DataFrame(X.round(4)).add_prefix("x").assign(label=np.array(list("abcd"))[y])
    work = nd.analyse(nd.read_dataset(table[:rows]), learner, nd.RecallNeed(0.95), folds=3)
    work.save(file := io.BytesIO())
    raw, later = file.getvalue(), table[rows:].to_csv(index=False).encode()
    times = best_times(
        lambda: work.save(io.BytesIO()), lambda: nd.load(raw), lambda: work.check(later), rounds=2
    )
    return [f"{rows:,}", f"`{learner}`", f"{len(raw) / 1e6:.2f} MB", *map(show_time, times)]


if __name__ == "__main__":
    alarms()
    cases = [(1000, "logistic"), (1000, "blend"), (20_000, "forest"), (500_000, "logistic")]
    print_table(
        ["Rows", "Learner", "File", "Save", "Open", "Check as many"], [costs(*case) for case in cases]
    )
