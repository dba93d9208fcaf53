"""Shares as people read them. A share reads 0% or 100% only when it is exactly that."""

import math


def percent(share: float, decimals: int = 1) -> str:
    """A fraction as a percentage.

    >>> percent(0.8234), percent(0.99999), percent(1), percent(float("nan"))
    ('82.3%', '99.9%', '100.0%', '–')
    """
    if math.isnan(share):
        return "–"
    least = 10 ** -(decimals + 2)
    return f"{min(max(share, least), 1 - least) if 1e-12 < share < 1 - 1e-12 else share:.{decimals}%}"


def short_percent(share: float) -> str:
    """A whole percentage, with a decimal where it would otherwise round to 0 or 100.

    >>> short_percent(0.8234), short_percent(0.995), short_percent(1)
    ('82%', '99.5%', '100%')
    """
    return percent(share, int(1e-12 < min(share, 1 - share) < 0.01))


def fine_percent(share: float) -> str:
    """A percentage that keeps two digits of its distance from 0 or 100, as the edge of a band must.

    >>> fine_percent(1 / 3), fine_percent(0.0004), fine_percent(1 - 1e-6)
    ('33.3%', '0.04%', '99.9999%')
    """
    gap = 100 * min(share, 1 - share)
    if not 1e-10 < gap < 1:
        return percent(share)
    return percent(share, 1 - math.floor(math.log10(gap) + 1e-6)).replace("0%", "%")
