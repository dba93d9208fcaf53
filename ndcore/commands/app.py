"""Open the dashboard."""

import argparse
import os
import runpy
import sys
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from ndcore.data.reading.errors import OptionError

if TYPE_CHECKING:
    from ndcore.analysis.upload import Upload

OPEN_ON, PIPED = "NDCORE_OPEN", "-"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "source",
        metavar="SOURCE",
        nargs="?",
        help="a saved analysis, table or file of probabilities to open on",
    )
    add("--port", type=int, metavar="N", help="default: 8501, or the next free one")
    add("--no-browser", action="store_true", help="do not open a browser")
    add("--address", default="127.0.0.1", help="where to listen (default: 127.0.0.1, this machine alone)")
    add("--allow-host", action="append", default=[], metavar="NAME", help="a host name that visitors may use")
    add("--base-path", default="", metavar="PATH", help="the sub-path behind a reverse proxy")
    add("--piped", action="store_true", help=argparse.SUPPRESS)  # How Analysis.show starts it.


@cache
def opened(path: str) -> "Upload":
    """The file to open on, which is read once for the command and the dashboard."""
    from ndcore.analysis.upload import open_path

    return open_path(path)


def run(args: argparse.Namespace) -> None:
    if args.source:
        os.environ[OPEN_ON] = str(Path(args.source).expanduser().resolve())
        # A file that cannot be opened at all is refused here. The page asks about any other doubt.
        if (error := opened(os.environ[OPEN_ON]).error) and not isinstance(error, OptionError):
            raise error
    if args.piped:
        os.environ[OPEN_ON] = PIPED
    package = Path(__file__).parents[1]
    # A wheel holds the dashboard inside the package, and a clone beside it.
    folder = package / "dashboard" if (package / "dashboard").is_dir() else package.parent
    options = {
        "server.address": [args.address],
        "server.allowedHosts": ["localhost", "127.0.0.1", *args.allow_host],
        "server.baseUrlPath": [args.base_path.strip("/")],
        "server.port": [] if args.port is None else [args.port],
        "server.headless": [True] * args.no_browser,
        # With a name to print, Streamlit does not look up this machine's public address.
        "browser.serverAddress": args.allow_host[:1] or [args.address.replace("0.0.0.0", "localhost")],
    }
    flags = [f"--{name}={value}" for name, values in options.items() for value in values]
    sys.argv = ["streamlit", "run", str(folder / "app.py"), *flags]
    runpy.run_module("streamlit", run_name="__main__")
