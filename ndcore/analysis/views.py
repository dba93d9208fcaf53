"""How an analysis shows itself: as text, in a notebook, as figures, as a report and in the dashboard.

The views are built on ``Analysis``, so this is the one place that imports them, and it does so late.
"""

import os
from collections.abc import Hashable
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

if TYPE_CHECKING:
    from ndcore.analysis.checking.check import Check
    from ndcore.analysis.explaining.explanation import Explanation
    from ndcore.analysis.work import Analysis
    from ndcore.commands.showing import Dashboard


class Views:
    @property
    def _work(self) -> "Analysis":
        return cast("Analysis", self)

    def __repr__(self) -> str:
        from ndcore.analysis.claims import summary

        return "\n".join(summary(self._work))

    def _repr_html_(self) -> str:
        from ndcore.export.notebook import notebook_html

        return notebook_html(self._work)

    def figures(self) -> dict[str, Any]:
        """Draw the charts at the decision in force.

        Returns
        -------
        dict of plotly.graph_objects.Figure
            By name: "curves" if the rule has a β, "sizes", "classes", "tradeoff" and "together".
        """
        from ndcore.export.figures import figures_of

        return figures_of(self._work)

    def report(
        self,
        file: str | os.PathLike[str] | None = None,
        check: "Check | None" = None,
        by: Hashable | None = None,
        elsewhere: Hashable | None = None,
        why: "Explanation | None" = None,
    ) -> str | None:
        """Write the record of the decision, as one HTML page that opens offline.

        Parameters
        ----------
        file : path, optional
            Where to write it. Without one, the page is returned.
        check, why : optional
            Results of ``check`` and ``explain`` to include.
        by, elsewhere : str, optional
            Columns to include the results of ``by`` and ``elsewhere`` for.
        """
        from ndcore.data.writing import write_atomically
        from ndcore.export.report import write_report

        page = write_report(self._work, check, by, elsewhere, why)
        if file is None:
            return page
        write_atomically(Path(file).expanduser().resolve(), page.encode())
        return None

    def show(self, port: int | None = None, browser: bool = True) -> "Dashboard":
        """Open the dashboard on this analysis, and return while it runs.

        It listens on this machine alone, replaces any that was shown before, and stops with this process.

        Parameters
        ----------
        port : int, optional
            By default, a free one.
        browser : bool
            Whether to open it in a browser.

        Returns
        -------
        Dashboard
            It has the ``url``, and ``stop()`` ends it.
        """
        from ndcore.commands.showing import show

        return show(self._work, port, browser)
