"""A process that runs library calls for the dashboard, so that they can be stopped and never block a page.

Calls arrive on standard input and replies leave on standard output. Only the server that started the
process writes to it, and an upload reaches it as an already parsed table.
"""

import inspect
import os
import pickle
import pkgutil
import queue
import sys
import threading
import traceback
from typing import Any


def _receive(calls: "queue.SimpleQueue[bytes]") -> None:
    try:
        while True:
            calls.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)  # The server has gone: do not finish its work.


def main() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a library prints must not land among the replies.
    calls: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def reply(kind: str, value: Any) -> None:
        pickle.dump((kind, pickle.dumps(value, protocol=5)), replies)
        replies.flush()

    def run(call: bytes) -> None:
        name, args = pickle.loads(call)
        function = pkgutil.resolve_name(name)
        options = {}
        if inspect.isfunction(function) and "progress" in inspect.signature(function).parameters:
            options["progress"] = lambda done, total: reply("progress", done / total)
        reply("result", function(*args, **options))

    # Loaded while idle, and before the reading thread starts: on Windows, a blocked read stalls the import.
    pkgutil.resolve_name("ndcore.posteriors.cross_validation")
    threading.Thread(target=_receive, args=(calls,), daemon=True).start()
    while True:
        try:
            run(calls.get())
        except ValueError as error:
            reply("error", str(error))
        except MemoryError:
            reply("error", "This needs more memory than the machine has. Try a sample of the rows.")
        except Exception:
            traceback.print_exc()
            reply("error", "This could not be computed. The server's terminal shows the details.")


if __name__ == "__main__":
    main()
