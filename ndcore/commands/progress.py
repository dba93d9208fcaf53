"""Progress on standard error."""

import sys


class Progress:
    """One line that counts up in a terminal, or a line for each twentieth in a log.

    With ``resumes``, the first report is of work that an earlier run finished.
    """

    def __init__(self, resumes: bool = False) -> None:
        self.resumes = resumes
        self.shown: int | None = None

    def __call__(self, done: int, total: int) -> None:
        if self.resumes and self.shown is None and done:
            print(f"Reusing {done} finished folds.", file=sys.stderr)
        live = sys.stderr.isatty()
        if live or 20 * done // total != self.shown:
            end = "\r" if live and done < total else "\n"
            print(f"{done} of {total} folds", end=end, file=sys.stderr, flush=True)
        self.shown = 20 * done // total
