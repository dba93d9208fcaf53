"""The later rows that a visitor has uploaded to check, and their check."""

from collections.abc import Hashable

from ndcore.analysis.checking.batch import Batch, read_batch
from ndcore.analysis.checking.check import Check, check_batches, require_known_labels
from ndcore.analysis.effort import require_room_to_answer
from pages.ui.state.analysis import PageAnalysis
from pages.ui.state.cache import cached
from pages.ui.state.desk import desk
from pages.ui.state.upload import NewFile


def later_files(work: PageAnalysis) -> list[NewFile]:
    return desk().later.setdefault(work.record_key, [])


def batch_of(work: PageAnalysis, new: NewFile) -> Batch | ValueError:
    """The file's rows, or why they cannot be read."""

    def read() -> Batch | ValueError:
        try:
            batch = read_batch(new.file.raw, work.source, new.options, new.file.name)
            require_room_to_answer(len(batch.X), len(work.names))
            require_known_labels(batch, work.names)
        except ValueError as error:
            return error.with_traceback(None)
        return batch

    return cached(("batch", work.source_key, new.key), read)


def check_of(work: PageAnalysis) -> tuple[Hashable, Check] | None:
    """The check of the saved rows and of every file that could be read, and a key that stands for it."""
    read = {new.key: batch for new in later_files(work) if isinstance(batch := batch_of(work, new), Batch)}
    if not (batches := [*work.checked, *read.values()]):
        return None
    key = ("check", work.post_key, work.decision, work.specification.need, tuple(read))
    return key, cached(key, lambda: check_batches(work, batches))
