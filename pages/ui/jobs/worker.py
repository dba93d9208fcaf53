"""A process that runs library calls for the dashboard, so that they can be stopped and never block a page.

Only the server that started it holds the other end of its pipe, and an upload reaches it as a parsed table.
"""

import inspect
import os
import pickle
import shutil
import signal
import tempfile
import traceback
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from multiprocessing import set_start_method
from multiprocessing.connection import Connection
from pkgutil import resolve_name


def serve(pipe: Connection, folder: str) -> None:
    """Answer each call with any number of ("progress", share), then ("result", value) or ("error", text).

    Its temporary files go into ``folder``, which is removed however the worker or the server ends.
    """
    tempfile.tempdir = folder
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the server's to handle.
    set_start_method(None, force=True)  # Under loky's, a killed thread pool would leave named locks behind.
    work = ThreadPoolExecutor(1)
    work.submit(_warm_up)
    try:
        while True:
            work.submit(_answer, pipe, pipe.recv_bytes())
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        os._exit(0)  # The server has gone: do not finish its work.


def _warm_up() -> None:
    import_module("joblib")
    resolve_name("ndcore.learners.registry:make_learner")()


def _answer(pipe: Connection, call: bytes) -> None:
    try:
        name, args = pickle.loads(call)
        function, options = resolve_name(name), {}
        if inspect.isfunction(function) and "progress" in inspect.signature(function).parameters:
            options["progress"] = lambda done, total: pipe.send(("progress", done / total))
        pipe.send(("result", function(*args, **options)))
    except ValueError as error:
        pipe.send(("error", str(error)))
    except MemoryError:
        pipe.send(("error", "This needs more memory than the machine has. Try a sample of the rows."))
    except BaseException:
        traceback.print_exc()
        pipe.send(("error", "This could not be computed. The server's terminal shows the details."))
