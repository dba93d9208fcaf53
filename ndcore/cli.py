"""The ``ndcore`` command. Results go to standard output, and messages to standard error."""

import argparse
import io
import sys
from collections.abc import Sequence
from contextlib import nullcontext

import ndcore
from ndcore.commands import app, check, choose, explain, predict, site, study, sweep
from ndcore.commands.guards import within_memory
from ndcore.commands.progress import silence, tell

COMMANDS = {
    "app": app,
    "sweep": sweep,
    "choose": choose,
    "predict": predict,
    "explain": explain,
    "check": check,
    "study": study,
    "site": site,
}


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ndcore", description="Classifiers that may answer with a set of classes."
    )
    parser.add_argument("--version", action="version", version=f"ndcore {ndcore.__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, command in COMMANDS.items():
        command.add_arguments(commands.add_parser(name, help=command.__doc__, description=command.__doc__))
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")  # Windows would redirect in a code page that has no β.
    args, status = build_parser().parse_args(argv), 0
    try:
        # The dashboard is no job: it limits those that it starts.
        with nullcontext() if args.command == "app" else within_memory():
            status = COMMANDS[args.command].run(args) or 0
        sys.stdout.flush()
    except BrokenPipeError:
        silence(sys.stdout)  # Commands write their files before they print, so nothing is lost.
    except (ValueError, OSError) as error:
        tell([f"ndcore: {error}"])
        return 2
    except KeyboardInterrupt:
        return 130
    return status


if __name__ == "__main__":
    sys.exit(main())
